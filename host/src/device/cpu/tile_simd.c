#include "device/cpu/tile_simd.h"

#include <simde/x86/avx2.h>
#include <stdalign.h>
#include <string.h>
#include <sys/param.h>

#include "device/cpu/tree_simd.h"
#include "model/reference.h"
#include "runtime/answer.h"

// The processor's own width: emulating a wider one is slow to run, and very slow to compile.
#ifdef SIMD_AVX2
typedef simde__m256i untyped;
#define VECTOR_CALL(name) simde_mm256_##name
#define load_once simde_mm256_lddqu_si256 // or the compiler loads it again for each use
#define fill_vector simde_mm256_broadcastsi128_si256
#else
typedef simde__m128i untyped;
#define VECTOR_CALL(name) simde_mm_##name
#define load_once simde_mm_load_si128
#define fill_vector
#endif
#if defined(__x86_64__) && !defined(__SSSE3__)
#define CAN_SHUFFLE false
#else
#define CAN_SHUFFLE true
#endif

// Typed vectors, since the compiler copies registers in loops over SIMDe's untyped ones.
typedef char vector __attribute__((vector_size(sizeof(untyped)), may_alias));
typedef uint16_t words __attribute__((vector_size(sizeof(untyped))));
enum { VECTORS = TILE_ROWS / sizeof(vector), VOTES_IN_16_BITS = UINT16_MAX / TAU_MAX };
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared
#define EACH_VECTOR(v) for (size_t v = 0; v < VECTORS; v++)
#define BYTEWISE(name, a, b) ((vector)VECTOR_CALL(name##_epi8)((untyped)(a), (untyped)(b)))
#define UNSIGNED(name, a, b) ((vector)VECTOR_CALL(name##_epu8)((untyped)(a), (untyped)(b)))

static inline vector least(vector a, vector b) { return BYTEWISE(min, a, b); }
static inline vector most(vector a, vector b) { return BYTEWISE(max, a, b); }
static inline vector minus(vector a, vector b) { return BYTEWISE(subs, a, b); }
static inline vector spread(uint32_t bytes) {
  return (vector)VECTOR_CALL(set1_epi32)((int32_t)bytes);
}

static inline const vector *input_at(uint32_t offset, const tile_codes *codes) {
  return (const vector *)((const uint8_t *)codes + offset);
}

SIMD_INLINE void look_up(const tile_layout *layout, const tile_dendrite *dendrite,
                         const tile_codes *codes, vector *taus) {
  const tile_lookup *lookup = layout->lookups + dendrite->first_lookup;
  for (const tile_lookup *end = lookup + dendrite->lookups; CAN_SHUFFLE && lookup < end; lookup++) {
    const vector *levels = input_at(lookup->offset, codes);
    untyped margins = fill_vector(simde_mm_loadu_si128(lookup->margins));
    EACH_VECTOR(v) taus[v] = least(taus[v], BYTEWISE(shuffle, margins, levels[v]));
  }
}

SIMD_INLINE void find_taus(const tile_layout *layout, size_t k, const tile_codes *codes,
                           vector *taus) {
  const tile_dendrite dendrite = layout->dendrites[k];
  const tile_pair *pair = layout->pairs + dendrite.first_pair;
  EACH_VECTOR(v) taus[v] = (vector){0} + TAU_MAX;
  for (const tile_pair *end = pair + dendrite.two_sided; pair < end; pair++) {
    const vector *input = input_at(pair->offset, codes);
    vector lo = spread(pair->lo), hi = spread(pair->hi);
    EACH_VECTOR(v) {
      vector x = (vector)load_once((const void *)&input[v]);
      taus[v] = least(taus[v], least(minus(x, lo), minus(hi, x)));
    }
  }
  for (const tile_pair *end = pair + dendrite.lo_only; pair < end; pair++) {
    const vector *x = input_at(pair->offset, codes);
    EACH_VECTOR(v) taus[v] = least(taus[v], minus(x[v], spread(pair->lo)));
  }
  for (const tile_pair *end = pair + dendrite.hi_only; pair < end; pair++) {
    const vector *x = input_at(pair->offset, codes);
    EACH_VECTOR(v) taus[v] = least(taus[v], minus(spread(pair->hi), x[v]));
  }
  look_up(layout, &dendrite, codes, taus);
  if (layout->model->dendrites[k].inhibitory) EACH_VECTOR(v) taus[v] = minus((vector){0}, taus[v]);
}

// A vote is 0 anywhere outside the box, so hi - x may wrap: on either side it then exceeds the
// box's width. That takes a load and a saturating subtraction less than a margin does.
SIMD_INLINE void find_votes(const tile_layout *layout, size_t k, const tile_codes *codes,
                            vector *votes) {
  const tile_dendrite *dendrite = &layout->dendrites[k];
  if (layout->model->dendrites[k].weight) {
    EACH_VECTOR(v) votes[v] = (vector){0};
    return;
  }
  if (!dendrite->plain_vote) {
    find_taus(layout, k, codes, votes);
    EACH_VECTOR(v) votes[v] = most(votes[v], (vector){0});
    return;
  }
  const tile_pair *pair = layout->pairs + dendrite->first_pair;
  EACH_VECTOR(v) votes[v] = (vector){0} + TAU_MAX;
  for (const tile_pair *end = pair + dendrite->two_sided; pair < end; pair++) {
    const vector *x = input_at(pair->offset, codes);
    vector hi = spread(pair->hi), width = spread(pair->width);
    EACH_VECTOR(v) {
      vector below_hi = BYTEWISE(sub, hi, x[v]);
      votes[v] = UNSIGNED(min, UNSIGNED(min, votes[v], below_hi), UNSIGNED(subs, width, below_hi));
    }
  }
  look_up(layout, dendrite, codes, votes);
}

// Two dendrites' votes fit a byte. These sums are added two rows to a 16-bit word, which needs no
// shuffle. The odd rows' are also added alone, and taking those away leaves the even rows'.
static void add_votes(const tile_layout *layout, const model_neuron *neuron, size_t done,
                      const tile_codes *codes, tile_totals totals) {
  words both[VECTORS], odd[VECTORS];
  EACH_VECTOR(v) both[v] = odd[v] = (words){0};
  size_t end = neuron->first_dendrite + MIN(done + VOTES_IN_16_BITS, neuron->dendrite_count);
  for (size_t k = neuron->first_dendrite + done; k < end; k += 2) {
    vector first[VECTORS], second[VECTORS];
    find_votes(layout, k, codes, first);
    if (k + 1 < end) find_votes(layout, k + 1, codes, second);
    else EACH_VECTOR(v) second[v] = (vector){0};
    EACH_VECTOR(v) {
      words votes = (words)first[v] + (words)second[v];
      both[v] += votes;
      odd[v] += votes >> 8;
    }
  }
  union {
    words vectors[VECTORS];
    uint16_t each[TILE_ROWS / 2];
  } evens, odds;
  EACH_VECTOR(v) evens.vectors[v] = both[v] - (odd[v] << 8), odds.vectors[v] = odd[v];
  for (size_t i = 0; i < TILE_ROWS / 2; i++) {
    totals[2 * i] = (done ? totals[2 * i] : 0) + evens.each[i];
    totals[2 * i + 1] = (done ? totals[2 * i + 1] : 0) + odds.each[i];
  }
}

static void add_steps(const tile_layout *layout, const model_neuron *neuron,
                      const tile_codes *codes, tile_totals totals) {
  union {
    vector vectors[VECTORS];
    int8_t bytes[TILE_ROWS];
  } best = {0};
  const model_dendrite *dendrites = layout->model->dendrites;
  size_t end = neuron->first_dendrite + neuron->dendrite_count;
  for (size_t k = neuron->first_dendrite; k < end; k++) {
    if (!dendrites[k].weight) continue;
    vector taus[VECTORS];
    find_taus(layout, k, codes, taus);
    EACH_VECTOR(v)
    best.vectors[v] = dendrites[k].join_max ? most(best.vectors[v], taus[v]) : taus[v];
    if (k + 1 < end && dendrite_continues_step(&dendrites[k + 1])) continue;
    int32_t weight = dendrites[k].weight;
    for (size_t row = 0; row < TILE_ROWS; row++) totals[row] += best.bytes[row] >= 0 ? weight : 0;
  }
}

static void fold(const tile_layout *layout, const model_neuron *neuron, const tile_codes *codes,
                 tile_totals totals) {
  union {
    vector vectors[VECTORS];
    int8_t bytes[TILE_ROWS];
  } folded;
  find_taus(layout, neuron->first_dendrite, codes, folded.vectors);
  for (size_t k = neuron->first_dendrite + 1; k < neuron->first_dendrite + neuron->dendrite_count;
       k++) {
    vector taus[VECTORS];
    find_taus(layout, k, codes, taus);
    if (layout->model->dendrites[k].join_max)
      EACH_VECTOR(v) folded.vectors[v] = most(folded.vectors[v], taus[v]);
    else EACH_VECTOR(v) folded.vectors[v] = least(folded.vectors[v], taus[v]);
  }
  for (size_t row = 0; row < TILE_ROWS; row++) totals[row] = MAX(folded.bytes[row], -TAU_MAX);
}

static void find_totals(const tile_layout *layout, const model_neuron *neuron,
                        const tile_codes *codes, size_t rows, tile_totals totals) {
  if (layout->model->engine == DENDRA_ENGINE_TREE) {
    SIMD_NAME(tree_tile)(layout->model, neuron, codes, rows, totals);
  } else if (neuron->soma == SOMA_VOTE) {
    add_votes(layout, neuron, 0, codes, totals);
    for (size_t done = VOTES_IN_16_BITS; done < neuron->dendrite_count; done += VOTES_IN_16_BITS)
      add_votes(layout, neuron, done, codes, totals);
    if (layout->model->step_count) add_steps(layout, neuron, codes, totals);
  } else {
    fold(layout, neuron, codes, totals);
  }
}

// Marks the rows whose code is none of the feature's levels.
static void number_levels(const model_feature *feature, const vector *codes, vector *numbers,
                          vector *strays) {
  vector found[VECTORS]; // one more than the number
  EACH_VECTOR(v) found[v] = (vector){0};
  for (uint8_t level = 0; level < feature->level_count; level++) {
    vector code = (vector){0} + (char)feature->levels[level],
           mark = (vector){0} + (char)(level + 1);
    EACH_VECTOR(v) found[v] = most(found[v], (vector)(codes[v] == code) & mark);
  }
  EACH_VECTOR(v) numbers[v] = found[v] - 1, strays[v] |= (vector)(found[v] == 0);
}

static const tile_layout *choose_layout(const tile_program *program, tile_codes *codes, size_t rows,
                                        tile_strays *strays) {
  const dendra_model *model = program->plain.model;
  strays->count = 0;
  if (!CAN_SHUFFLE || !program->by_level.lookup_count) return &program->plain;
  vector marks[VECTORS];
  EACH_VECTOR(v) marks[v] = (vector){0};
  for (size_t f = 0; f < model->feature_count; f++)
    if (has_levels(model, f))
      number_levels(&model->features[f], (const vector *)codes[f],
                    (vector *)codes[model_input_count(model) + f], marks);
  const char *first = (const char *)marks;
  for (const char *mark = first; (mark = memchr(mark, -1, (size_t)(first + rows - mark))); mark++) {
    if (strays->count == MOST_STRAYS) {
      strays->count = 0;
      return &program->plain;
    }
    strays->rows[strays->count++] = (size_t)(mark - first);
  }
  return &program->by_level;
}

static void guard(const dendra_model *model, tile_codes *restrict codes,
                  uint8_t *restrict allowed) {
  memset(allowed, true, TILE_ROWS);
  for (size_t f = 0; f < model->feature_count; f++) {
    const model_feature feature = model->features[f];
    for (size_t row = 0; row < TILE_ROWS; row++)
      allowed[row] &=
          guard_admits(&codes[f][row], feature.lowest, feature.highest, feature.stand_in);
  }
}

static void bias(const dendra_model *model, tile_codes *codes) {
  for (size_t f = 0, count = model->feature_count; f < count; f++)
    for (size_t row = 0; row < TILE_ROWS; row++) codes[f][row] ^= CODE_BIAS;
}

// A rank is twice the score, plus one if the neuron fires: the answer is the first highest rank.
static inline int32_t rank(const model_neuron *neuron, int32_t total, int32_t least_firing) {
  int32_t score = reference_score(neuron, total);
  return 2 * score + (score >= least_firing);
}

void SIMD_NAME(classify_tile)(const tile_program *program, tile_codes *codes, size_t rows,
                              dendra_answer *answers, int32_t *scores, tile_strays *strays) {
  const dendra_model *model = program->plain.model;
  alignas(TILE_ALIGNMENT) tile_totals totals = {0}, best, nearest = {0};
  uint8_t allowed[TILE_ROWS];
  guard(model, codes, allowed);
  const tile_layout *layout = choose_layout(program, codes, rows, strays);
  if (model->engine == DENDRA_ENGINE_ARRAY) bias(model, codes);
  bool is_number = model->output == DENDRA_OUTPUT_NUMBER;
  for (size_t row = 0; row < TILE_ROWS; row++) best[row] = INT32_MIN;

  for (int32_t n = 0, class_index = 0; n < (int32_t)model->neuron_count; n++) {
    const model_neuron neuron = model->neurons[n];
    int32_t least_firing = soma_least_firing(neuron.soma, neuron.strict);
    find_totals(layout, &model->neurons[n], codes, rows, totals);
    if (neuron.hidden) {
      for (size_t row = 0; row < TILE_ROWS; row++)
        codes[model->feature_count + n][row] =
            CODE_BIAS ^
            (rank(&neuron, totals[row], least_firing) & 1 ? neuron.on_code : neuron.off_code);
      continue;
    }
    for (size_t row = 0; is_number && row < TILE_ROWS; row++) {
      int32_t score = reference_score(&neuron, totals[row]);
      best[row] = n ? answer_difference(best[row], score) : score;
    }
    for (size_t row = 0; !is_number && row < TILE_ROWS; row++) {
      int32_t ranked = rank(&neuron, totals[row], least_firing);
      nearest[row] = MAX(nearest[row], ranked > best[row] ? class_index : 0);
      best[row] = MAX(best[row], ranked);
    }
    for (size_t row = 0; scores && row < rows; row++)
      scores[row * model->class_count + class_index] = reference_score(&neuron, totals[row]);
    class_index++;
  }
  for (size_t row = 0; row < rows; row++)
    answers[row] = is_number ? (dendra_answer){best[row], 0, allowed[row]}
                             : (dendra_answer){best[row] >> 1, (uint16_t)nearest[row],
                                               best[row] & allowed[row]};
}
