// Takes a tile through the neurons, and picks each row's answer.
#include <stdalign.h>
#include <string.h>
#include <sys/param.h>

#include "device/cpu/lines.h"
#include "device/cpu/tile.h"
#include "device/cpu/tree_simd.h"
#include "model/reference.h"
#include "runtime/answer.h"
#include "support/vector_floats.h"

static inline bytes *line_of(const tile *in, size_t line) {
  return vectors_at(in->lines, line * TILE_ROWS);
}

// Marks the rows whose code is none of the feature's levels.
SIMD_INLINE void number_levels(const model_feature *feature, const bytes *codes, bytes *numbers,
                               bytes *strays, size_t count) {
  bytes found[LINE_VECTORS]; // one more than the number
  EACH(v, count) found[v] = (bytes){0};
  for (uint8_t level = 0; level < feature->level_count; level++) {
    bytes code = all_bytes(feature->levels[level]), mark = all_bytes(level + 1);
    EACH(v, count) found[v] = most(found[v], (bytes)(codes[v] == code) & mark);
  }
  EACH(v, count) numbers[v] = minus(found[v], all_bytes(1)), strays[v] |= numbers[v];
}

static const margin_layout *choose_layout(const tile_program *program, const tile *in,
                                          tile_strays *strays) {
  const dendra_model *model = program->model;
  const margin_program *margins = &program->margins;
  strays->count = 0;
  if (!shuffles_at(SIMD_LEVEL) || !margins->levelled.count) return &margins->plain;
  bytes marks[LINE_VECTORS] = {0};
  for (size_t i = 0; i < margins->levelled.count; i++) {
    size_t f = margins->levelled.features[i];
    WITH_VECTORS_FOR(in->rows, number_levels, &model->features[f], line_of(in, f),
                     line_of(in, model_input_count(model) + i), marks);
  }
  const char *first = (const char *)marks, *end = first + in->rows;
  for (const char *mark = first; (mark = memchr(mark, -1, (size_t)(end - mark))); mark++) {
    if (strays->count == MOST_STRAYS) {
      strays->count = 0;
      return &margins->plain;
    }
    strays->rows[strays->count++] = (size_t)(mark - first);
  }
  return &margins->by_level;
}

// Turns an input's codes into what the dendrites read.
static void present_input(const tile_program *program, const tile *in, size_t input) {
  if (!program->model->input_used[input]) return;
  bytes *line = line_of(in, input);
  if (program->model->step_count)
    SIMD_NAME(test_thresholds)(&program->steps, input, (uint8_t *)line, in->rows, in->planes);
  if (program->model->margin_count)
    EACH(v, howmany(in->rows, VECTOR_BYTES)) line[v] ^= all_bytes(CODE_BIAS);
}

static void find_totals(const tile_program *program, const margin_layout *layout, size_t n,
                        const tile *in, int32_t *totals) {
  const model_neuron *neuron = &program->model->neurons[n];
  switch (neuron->soma) {
  case SOMA_FOLD:
  case SOMA_VOTE: break;
  case SOMA_TREE:
    SIMD_AT(SIMD_LEVEL, tree_tile)(program->model, neuron, in->lines, TILE_ROWS, in->rows, totals);
    return;
  }
  bool begun = has_margins(layout, n);
  if (begun) SIMD_NAME(total_margins)(layout, n, neuron->soma, in->lines, in->rows, totals);
  if (!begun || program->steps.neurons[n].sum_count)
    SIMD_NAME(total_steps)(&program->steps, n, in->planes, in->rows, begun, totals);
}

// A rank is twice the score, plus one if the neuron fires: the answer is the first highest rank.
// A model of a number keeps its score in `best`.
typedef struct {
  alignas(TILE_ALIGNMENT) int32_t best[TILE_ROWS], nearest[TILE_ROWS];
} leaders;

static inline int32_t rank_of(const model_neuron *neuron, int32_t score) {
  return 2 * score + reference_fires(neuron, score);
}

// Turns totals into scores. `rows` is rounded up to whole vectors, here and below.
static void rank_class(const model_neuron neuron, int32_t class_index, size_t rows,
                       int32_t *restrict totals, leaders *restrict lead) {
  for (size_t row = 0; row < rows; row++) {
    int32_t score = totals[row] = reference_score(&neuron, totals[row]);
    int32_t rank = rank_of(&neuron, score);
    lead->nearest[row] = MAX(lead->nearest[row], rank > lead->best[row] ? class_index : 0);
    lead->best[row] = MAX(lead->best[row], rank);
  }
}

static void add_to_number(const model_neuron neuron, bool is_first, size_t rows,
                          int32_t *restrict totals, leaders *restrict lead) {
  for (size_t row = 0; row < rows; row++) {
    int32_t score = totals[row] = reference_score(&neuron, totals[row]);
    lead->best[row] = is_first ? score : answer_difference(lead->best[row], score);
  }
}

static void write_hidden(const model_neuron neuron, size_t rows, const int32_t *restrict totals,
                         uint8_t *restrict line) {
  for (size_t row = 0; row < rows; row++)
    line[row] = reference_fires(&neuron, reference_score(&neuron, totals[row])) ? neuron.on_code
                                                                                : neuron.off_code;
}

// Writes the scores of up to four classes, which end with `last`, row by row.
static void write_scores(int32_t lines[QUAD_FLOATS][TILE_ROWS], size_t last, size_t classes,
                         size_t rows, int32_t *restrict scores) {
  size_t count = MIN(last + 1, QUAD_FLOATS), first = last + 1 - count, row = 0;
  for (; count == QUAD_FLOATS && row + FLOAT_LANES <= rows; row += FLOAT_LANES) {
    floats quads[QUAD_FLOATS];
    EACH(i, QUAD_FLOATS) quads[i] = (floats)load_unaligned(lines[(first + i) % QUAD_FLOATS] + row);
    transpose_quads(quads);
    for (size_t i = 0; i < FLOAT_LANES; i++)
      memcpy(scores + (row + i) * classes + first,
             (char *)&quads[i % QUAD_FLOATS] + i / QUAD_FLOATS * QUAD_BYTES, QUAD_BYTES);
  }
  for (; row < rows; row++)
    for (size_t c = first; c <= last; c++) scores[row * classes + c] = lines[c % QUAD_FLOATS][row];
}

// As pairs of words, which the compiler can write in vectors.
static void write_answers(const leaders *lead, bool is_number, const tile *in,
                          dendra_answer *answers) {
  _Static_assert(sizeof *answers == 8 && offsetof(dendra_answer, nearest) == 4 &&
                     offsetof(dendra_answer, accepted) == 6 && BYTE_ORDER == LITTLE_ENDIAN,
                 "an answer's layout");
  typedef int32_t __attribute__((may_alias)) word;
  word *restrict out = (word *)answers;
  const uint8_t *restrict refused = in->refused;
  for (size_t row = 0, rows = in->rows; row < rows; row++) {
    int32_t accepted = (is_number | lead->best[row]) & !refused[row];
    out[2 * row] = lead->best[row] >> !is_number;
    out[2 * row + 1] = lead->nearest[row] | accepted << 16;
  }
}

static void race_classes(const tile_program *program, const tile *in, leaders *lead) {
  const model_neuron any = program->model->neurons[0];
  SIMD_NAME(race_steps)
  (&program->steps, program->model, in->planes, in->rows, lead->best, lead->nearest);
  EACH(row, roundup(in->rows, FLOAT_LANES)) lead->best[row] = rank_of(&any, lead->best[row]);
}

static void run_neurons(const tile_program *program, const margin_layout *layout, const tile *in,
                        leaders *lead, int32_t *scores) {
  const dendra_model *model = program->model;
  bool is_number = model->output == DENDRA_OUTPUT_NUMBER;
  size_t rows = roundup(in->rows, FLOAT_LANES), classes = model->class_count;
  alignas(TILE_ALIGNMENT) int32_t recent[QUAD_FLOATS][TILE_ROWS];
  for (size_t row = 0; row < TILE_ROWS; row++) lead->best[row] = INT32_MIN, lead->nearest[row] = 0;
  for (size_t n = 0, c = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    int32_t *totals = recent[scores ? c % QUAD_FLOATS : 0];
    find_totals(program, layout, n, in, totals);
    if (neuron->hidden) {
      write_hidden(*neuron, rows, totals, (uint8_t *)line_of(in, model->feature_count + n));
      present_input(program, in, model->feature_count + n);
      continue;
    }
    if (is_number) add_to_number(*neuron, c == 0, rows, totals, lead);
    else rank_class(*neuron, (int32_t)c, rows, totals, lead);
    if (scores && (c % QUAD_FLOATS == QUAD_FLOATS - 1 || c == classes - 1))
      write_scores(recent, c, classes, in->rows, scores);
    c++;
  }
}

void SIMD_NAME(classify_tile)(const tile_program *program, const tile *in, dendra_answer *answers,
                              int32_t *scores, tile_strays *strays) {
  const dendra_model *model = program->model;
  const margin_layout *layout = choose_layout(program, in, strays);
  for (size_t f = 0; model->engine == DENDRA_ENGINE_ARRAY && f < model->feature_count; f++)
    if (!in->encoded || in->encoded[f]) present_input(program, in, f);
  leaders lead;
  if (program->steps.race.possible && !scores) race_classes(program, in, &lead);
  else run_neurons(program, layout, in, &lead, scores);
  write_answers(&lead, model->output == DENDRA_OUTPUT_NUMBER, in, answers);
}
