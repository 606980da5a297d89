// The polish, on eight rows an instruction.
#include "train/bell/floats_math.h"
#include "train/bell/polish.h"

static const float FIRST_RATE = 0.03F, SMOOTHING = 0.05F, MOST_COEFFICIENT = 64;
static const float GRADIENT_MEMORY = 0.9F, SQUARE_MEMORY = 0.999F, ADAM_EPSILON = 1e-8F;
// Keeps the averages of a saturated node from the subnormal numbers, which are slow.
static const float LEAST_GRADIENT = 1e-16F;

static polish_slot *output_slots(const polish *self) {
  return self->slots + forest_node_slot(self->trees, 0);
}

static polish_slot *root_slot(const polish *self, size_t tree) {
  return output_slots(self) + (tree + 1) * self->trees->tree_size - 1;
}

static void read_batch(const polish *self, const uint8_t *codes, const uint32_t *rows) {
  size_t features = self->trees->feature_count;
  for (size_t v = 0; v < BATCH_VECTORS; v++, rows += FLOATS) {
    const uint8_t *from[FLOATS];
    for (size_t i = 0; i < FLOATS; i++) from[i] = codes + rows[i] * features;
    for (size_t f = 0; f < features; f++)
      for (size_t i = 0; i < FLOATS; i++) self->slots[f].vectors[v][i] = code_value(from[i][f]);
  }
}

static inline void spread(const polish_node *node, floats k[NODE_COEFFICIENTS]) {
#pragma GCC unroll 6
  for (int i = 0; i < NODE_COEFFICIENTS; i++) k[i] = floats_all(node->k[i]);
}

// Leaves the root's logit in its slot.
static void go_forward(void *context, unsigned worker, size_t tree) {
  (void)worker;
  const polish *self = context;
  size_t size = self->trees->tree_size;
  const polish_node *node = self->nodes + tree * size;
  polish_slot *slots = self->slots, *root = root_slot(self, tree);
  for (polish_slot *out = root + 1 - size; out <= root; out++, node++) {
    floats k[NODE_COEFFICIENTS];
    spread(node, k);
#pragma GCC unroll 2
    for (size_t v = 0; v < BATCH_VECTORS; v++) {
      floats logit = floats_logit(k, slots[node->x].vectors[v], slots[node->y].vectors[v]);
      out->vectors[v] = out == root ? logit : floats_logistic(logit);
    }
  }
}

// Of a number of at most 0: the series for a small part of it, squared again and again.
static inline floats exponential(floats power) {
  enum { SQUARINGS = 6, LOWEST = -30 };
  floats part = floats_max(power, floats_all(LOWEST)) / (1 << SQUARINGS);
  floats result = 1 + part * (1 + part * (0.5F + part / 6));
  for (int i = 0; i < SQUARINGS; i++) result *= result;
  return result;
}

// Replaces the roots' logits with the gradient of the loss, for the rows of one vector.
static void judge(const polish *self, size_t v, const uint32_t *labels, const uint32_t *rows) {
  size_t classes = self->trees->tree_count;
  floats best = root_slot(self, 0)->vectors[v], total = {0};
  for (size_t c = 1; c < classes; c++) best = floats_max(best, root_slot(self, c)->vectors[v]);
  for (size_t c = 0; c < classes; c++) {
    floats *root = &root_slot(self, c)->vectors[v];
    *root = exponential(*root - best);
    total += *root;
  }
  for (size_t c = 0; c < classes; c++) {
    floats *root = &root_slot(self, c)->vectors[v];
    *root = *root / total - SMOOTHING / (float)classes;
  }
  for (size_t i = 0; i < FLOATS; i++)
    root_slot(self, labels[rows[i]])->vectors[v][i] -= 1 - SMOOTHING;
}

// Within each half: the sums of a's two pairs, then of b's.
static inline floats add_pairs(floats a, floats b) {
  return __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
         __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
}

// The sum of each of six vectors, and two spare places.
static inline floats add_across(const floats *terms) {
  floats first = add_pairs(add_pairs(terms[0], terms[1]), add_pairs(terms[2], terms[3]));
  floats rest = add_pairs(add_pairs(terms[4], terms[5]), (floats){0});
  return __builtin_shufflevector(first, rest, 0, 1, 2, 3, 8, 9, 10, 11) +
         __builtin_shufflevector(first, rest, 4, 5, 6, 7, 12, 13, 14, 15);
}

static inline void descend(polish_node *node, floats gradient, polish_step step) {
  gradient += LEAST_GRADIENT;
  node->gradient += (1 - GRADIENT_MEMORY) * (gradient - node->gradient);
  node->square += (1 - SQUARE_MEMORY) * (gradient * gradient - node->square);
  floats change = step.rate * node->gradient / (floats_sqrt(node->square) + step.epsilon);
  node->k = floats_limit(node->k * step.keep - change, floats_all(MOST_COEFFICIENT));
}

static void go_back(void *context, unsigned worker, size_t tree) {
  (void)worker;
  const polish *self = context;
  polish_step step = self->step;
  size_t first = tree * self->trees->tree_size;
  uint32_t blank = forest_blank_slot(self->trees);
  const polish_slot *outputs = output_slots(self);
  polish_slot *slots = self->slots;
  for (size_t n = first + self->trees->tree_size; n-- > first;) {
    polish_node *node = &self->nodes[n];
    floats k[NODE_COEFFICIENTS], terms[NODE_COEFFICIENTS] = {0};
    spread(node, k);
#pragma GCC unroll 2
    for (size_t v = 0; v < BATCH_VECTORS; v++) {
      floats x = slots[node->x].vectors[v], y = slots[node->y].vectors[v];
      floats gradient = outputs[n].vectors[v], by_x = gradient * x, by_y = gradient * y;
      terms[K_XX] += by_x * x;
      terms[K_YY] += by_y * y;
      terms[K_XY] += by_x * y;
      terms[K_X] += by_x;
      terms[K_Y] += by_y;
      terms[K_ONE] += gradient;
      if (node->x > blank)
        slots[node->x].vectors[v] =
            (k[K_XX] * (by_x + by_x) + k[K_XY] * by_y + k[K_X] * gradient) * (0.25F - x * x);
      if (node->y > blank)
        slots[node->y].vectors[v] =
            (k[K_YY] * (by_y + by_y) + k[K_XY] * by_x + k[K_Y] * gradient) * (0.25F - y * y);
    }
    descend(node, add_across(terms), step);
  }
}

// The rate falls on a cosine to 0.
static polish_step next_step(polish *self, double done) {
  double rate = FIRST_RATE * (1 + cos(M_PI * done)) / 2;
  self->gradient_bias *= GRADIENT_MEMORY;
  self->square_bias *= SQUARE_MEMORY;
  double scale = sqrt(1 - self->square_bias);
  return (polish_step){.keep = (float)fmax(1 - rate * self->decay, 0),
                       .rate = (float)(rate * scale / (1 - self->gradient_bias)),
                       .epsilon = (float)(ADAM_EPSILON * LESSON_BATCH * scale)};
}

void SIMD_NAME(polish_teach)(polish *self, const lesson *rows) {
  for (size_t first = 0; first < rows->count; first += LESSON_BATCH) {
    read_batch(self, rows->codes, rows->rows + first);
    thread_pool_run(self->workers, self->trees->tree_count, go_forward, self);
    for (size_t v = 0; v < BATCH_VECTORS; v++)
      judge(self, v, rows->labels, rows->rows + first + v * FLOATS);
    self->step = next_step(self, rows->done + (double)first * rows->step);
    thread_pool_run(self->workers, self->trees->tree_count, go_back, self);
  }
}
