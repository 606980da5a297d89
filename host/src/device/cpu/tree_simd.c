#include "device/cpu/tree_simd.h"

#include <simde/x86/avx2.h>

#include "runtime/tree.h"

typedef simde__m256i words;
enum { WORDS = sizeof(words) / sizeof(int16_t), TILE_VECTORS = TILE_ROWS_MAX / WORDS };

typedef struct {
  words vectors[TILE_VECTORS];
} tile_values;

static inline words all(int value) { return simde_mm256_set1_epi16((int16_t)value); }
static inline words add(words a, words b) { return simde_mm256_add_epi16(a, b); }
static inline words times(words a, words b) { return simde_mm256_mulhi_epi16(a, b); }

// A leaf's codes, or an earlier node's outputs.
typedef struct {
  bool is_leaf;
  const uint8_t *codes;
  const tile_values *values;
} operand;

static inline words operand_vector(operand from, size_t v) {
  if (!from.is_leaf) return from.values->vectors[v];
  words codes = simde_mm256_cvtepu8_epi16(simde_mm_loadu_si128(from.codes + v * WORDS));
  return add(simde_mm256_mullo_epi16(codes, all(TREE_CODE_STEP)), all(-TREE_CODE_CENTRE));
}

static inline words node_sum(const words *k, words x, words y) {
  words x_slope = add(add(times(k[K_XX], x), k[K_X]), times(k[K_XY], y));
  words y_slope = add(times(k[K_YY], y), k[K_Y]);
  return add(add(times(y_slope, y), k[K_ONE]), times(x_slope, x));
}

static inline void node_sums(const model_node *node, operand x, operand y, size_t count,
                             words *out) {
  words k[NODE_COEFFICIENTS];
  for (size_t i = 0; i < NODE_COEFFICIENTS; i++) k[i] = all(node->k[i]);
  for (size_t v = 0; v < count; v++)
    out[v] = node_sum(k, operand_vector(x, v), operand_vector(y, v));
}

// Doubles, with saturation, sums that have fewer fraction bits than a logit. Returns how many bits
// they now have too many.
static inline simde__m128i widen_sums(int shift, size_t count, words *sums) {
  for (; shift < TREE_LOGIT_BITS; shift++)
    for (size_t v = 0; v < count; v++) sums[v] = simde_mm256_adds_epi16(sums[v], sums[v]);
  return simde_mm_cvtsi32_si128(shift - TREE_LOGIT_BITS);
}

static inline words load_knots(void) {
  return simde_mm256_broadcastsi128_si256(simde_mm_loadu_si128(tree_knots));
}

// Each word's two bytes hold two neighbouring knots, and their weights. The weights are negated,
// since a signed byte holds -TREE_SEGMENT but not TREE_SEGMENT.
static inline words logistic(words logit, words knots) {
  enum { HIGH_BYTE = 1 << 8 };
  words size = simde_mm256_min_epu16(simde_mm256_abs_epi16(logit), all(TREE_LOGIT_FLAT));
  words knot = simde_mm256_srli_epi16(size, TREE_SEGMENT_BITS);
  words part = simde_mm256_and_si256(size, all(TREE_SEGMENT - 1));
  words places = add(simde_mm256_mullo_epi16(knot, all(1 + HIGH_BYTE)), all(HIGH_BYTE));
  words weights = add(simde_mm256_mullo_epi16(part, all(1 - HIGH_BYTE)), all(TREE_SEGMENT));
  words negated = simde_mm256_maddubs_epi16(simde_mm256_shuffle_epi8(knots, places), weights);
  return simde_mm256_sub_epi16(all(0), simde_mm256_sign_epi16(negated, logit));
}

static inline operand take_operand(int32_t source, const uint8_t *lines, size_t line_bytes,
                                   tile_values **top) {
  if (source == NODE_POP) return (operand){.values = --*top};
  return (operand){.is_leaf = true, .codes = lines + (size_t)source * line_bytes};
}

void SIMD_NAME(tree_tile)(const dendra_model *model, const model_neuron *tree, const uint8_t *lines,
                          size_t line_bytes, size_t rows, int32_t *totals) {
  tile_values stack[NODE_STACK], *top = stack;
  size_t count = (rows + WORDS - 1) / WORDS;
  words knots = load_knots();
  const model_node *node = &model->nodes[tree->first_node], *root = node + tree->node_count - 1;
  for (;; node++) {
    operand y = take_operand(node->y, lines, line_bytes, &top);
    operand x = take_operand(node->x, lines, line_bytes, &top);
    words *out = top++->vectors;
    node_sums(node, x, y, count, out);
    simde__m128i excess = widen_sums(node->shift, count, out);
    if (node == root) {
      for (size_t v = 0; v < count; v++) {
        int16_t logits[WORDS];
        simde_mm256_storeu_si256(logits, simde_mm256_sra_epi16(out[v], excess));
        for (size_t row = 0; row < WORDS; row++) totals[v * WORDS + row] = logits[row];
      }
      return;
    }
    for (size_t v = 0; v < count; v++)
      out[v] = logistic(simde_mm256_sra_epi16(out[v], excess), knots);
  }
}

static inline words gather(const int16_t *values, const uint32_t *at) {
  return simde_mm256_setr_epi16(values[at[0]], values[at[1]], values[at[2]], values[at[3]],
                                values[at[4]], values[at[5]], values[at[6]], values[at[7]],
                                values[at[8]], values[at[9]], values[at[10]], values[at[11]],
                                values[at[12]], values[at[13]], values[at[14]], values[at[15]]);
}

// Only 32-bit lanes can each take a shift of their own, so the sums go into the top halves of
// those.
static inline words block_logits(const node_block *block, const int16_t *values) {
  words k[NODE_COEFFICIENTS], zero = all(0);
  for (size_t i = 0; i < NODE_COEFFICIENTS; i++) k[i] = simde_mm256_loadu_si256(block->k[i]);
  words sums = node_sum(k, gather(values, block->x), gather(values, block->y));
  words shifts = add(simde_mm256_loadu_si256(block->shifts), all(16 - TREE_LOGIT_BITS));
  return simde_mm256_packs_epi32(simde_mm256_srav_epi32(simde_mm256_unpacklo_epi16(zero, sums),
                                                        simde_mm256_unpacklo_epi16(shifts, zero)),
                                 simde_mm256_srav_epi32(simde_mm256_unpackhi_epi16(zero, sums),
                                                        simde_mm256_unpackhi_epi16(shifts, zero)));
}

void SIMD_NAME(score_tree_row)(const tree_program *program, const uint8_t *codes, int16_t *room,
                               int32_t *scores) {
  size_t features = program->model->feature_count, blocks = program->block_count;
  int16_t *outputs = room + features, *logits = outputs + blocks * BLOCK_NODES;
  words knots = load_knots();
  for (size_t f = 0; f < features; f++) room[f] = (int16_t)tree_leaf_value(codes[f]);
  for (size_t b = 0; b < blocks; b++) {
    words found = block_logits(&program->blocks[b], room);
    simde_mm256_storeu_si256(logits + b * BLOCK_NODES, found);
    simde_mm256_storeu_si256(outputs + b * BLOCK_NODES, logistic(found, knots));
  }
  for (size_t t = 0; t < program->model->neuron_count; t++) scores[t] = logits[program->roots[t]];
}
