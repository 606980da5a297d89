// Builds an encoder's searches.
#include "model/encoder_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"

// How a model reads a feature. A border is a code that it tells from the code below.
typedef struct {
  bool every_code;
  uint64_t borders[(CODE_MAX + 1) / 64];
} feature_use;

static void add_border(feature_use *use, int code) {
  if (code > 0 && code <= CODE_MAX) use->borders[code / 64] |= 1ULL << code % 64;
}

static void note_uses(const dendra_model *model, feature_use *uses) {
  for (size_t f = 0; f < model->feature_count; f++)
    uses[f].every_code = model->engine == DENDRA_ENGINE_TREE && model->input_used[f];
  for (size_t k = 0; k < model->dendrite_count; k++) {
    const model_dendrite *dendrite = &model->dendrites[k];
    for (size_t p = 0; p < dendrite->pair_count; p++) {
      model_pair pair = model->pairs[dendrite->first_pair + p];
      if (pair.input >= model->feature_count) continue;
      uses[pair.input].every_code |= !dendrite->weight;
      add_border(&uses[pair.input], step_run(dendrite, pair).from);
      add_border(&uses[pair.input], step_run(dendrite, pair).until);
    }
  }
}

// Lists the least code of each range between borders, and then the code of a gap, if they fit.
static bool list_codes(const model_feature *feature, const feature_use *use,
                       feature_search *search) {
  if (use->every_code) return false;
  size_t count = 0;
  search->codes[0] = feature->first_code;
  for (size_t code = feature->first_code + 1; code <= feature->first_code + feature->cut_count;
       code++) {
    if (!(use->borders[code / 64] >> code % 64 & 1)) continue;
    if (++count == LISTED_CODES - 1) return false;
    search->codes[count] = (uint8_t)code;
  }
  search->cut_count = (uint8_t)count;
  search->missing_rank = (uint8_t)(count + 1);
  search->codes[search->missing_rank] = feature->missing_code;
  return true;
}

static float round_up(double cut) {
  float nearest = (float)cut;
  if (!(nearest < cut)) return nearest;
  uint32_t bits; // nextafterf would be most of the time that a wide model takes to load
  memcpy(&bits, &nearest, sizeof bits);
  bits += signbit(nearest) ? -1 : 1;
  memcpy(&nearest, &bits, sizeof bits);
  return nearest;
}

// The least value that has this code or a higher one, or NaN if there is none.
static double least_value(const model_feature *feature, int code) {
  double start = feature_code_start(feature, code);
  return start < INFINITY ? start : NAN;
}

float encoder_least_float(const model_feature *feature, int code) {
  return round_up(least_value(feature, code));
}

static void plant_trees(feature_search *search) {
  size_t group = search->grouped ? GROUP_CUTS : 1, leaves = (size_t)1 << search->depth;
  search->float_tree[0] = NAN;
  for (size_t first = 1, step = leaves * group; first < leaves; first *= 2, step /= 2)
    for (size_t i = 0, cut = step / 2 - 1; i < first; i++, cut += step) {
      search->float_tree[first + i] = search->rounded_cuts[cut];
      search->double_tree[first + i] = (float)search->cuts[cut];
    }
  for (size_t i = leaves; i < 1 << TOP_DEPTH; i++) search->float_tree[i] = NAN;
  for (size_t i = 0; i < leaves; i++)
    search->double_tree[leaves + i] = (float)search->cuts[(i + 1) * group - 1];
  for (size_t i = GROUP_CUTS; i < search->cut_count; i += GROUP_CUTS)
    search->crowded |= (float)search->cuts[i - 1] == (float)search->cuts[i];
}

static bool lay_cuts(const model_feature *feature, simd_level level, feature_search *search) {
  while (search->cut_count >> search->depth) search->depth++;
  // A vector may be read from any place in a list.
  size_t room = ((size_t)1 << MAX(search->depth, TOP_DEPTH - 1)) + TILE_ALIGNMENT / sizeof(float);
  search->cuts = aligned_alloc(TILE_ALIGNMENT, room * (sizeof(double) + 4 * sizeof(float)));
  if (!search->cuts) return false;
  search->rounded_cuts = (float *)(search->cuts + room);
  search->float_tree = search->rounded_cuts + room;
  search->double_tree = search->float_tree + room;
  for (size_t i = 0; i < room; i++) {
    double cut = NAN;
    if (i < search->cut_count)
      cut = search->listed ? least_value(feature, search->codes[i + 1]) : feature->cuts[i];
    search->cuts[i] = cut;
    search->rounded_cuts[i] = round_up(cut);
  }
  search->grouped = GROUPS_AT(level) && search->depth > TOP_DEPTH;
  if (search->grouped) search->depth -= DEPTH_MAX - TOP_DEPTH;
  search->top_step =
      (uint8_t)((search->grouped ? GROUP_CUTS : 1) << MAX(search->depth - TOP_DEPTH, 0));
  plant_trees(search);
  return true;
}

// `column` is the feature that knows the training values. A piece costs a third of a level.
static bool list_wholes(const model_feature *feature, const model_feature *column, simd_level level,
                        feature_search *search) {
  enum { SLACK = 4, EXACT_FLOAT = 1 << 23 };
  double low = column->span.low - SLACK, high = column->span.high + SLACK;
  double pieces = ceil((high - low + 1) / LISTED_CODES);
  int levels = search->depth + (search->grouped ? DEPTH_MAX - TOP_DEPTH : 0);
  if (!column->whole || !shuffles_at(level) || !(fabs(low) < EXACT_FLOAT) || !(pieces >= 1) ||
      pieces > MIN(MOST_PIECES, 3 * (levels - 2)))
    return true;
  whole_table *table = search->wholes = malloc(sizeof *table);
  if (!table) return false;
  *table = (whole_table){(int32_t)low, (uint8_t)pieces, {{0}}};
  for (int32_t i = 0; i < table->piece_count * LISTED_CODES; i++)
    table->pieces[i / LISTED_CODES][i % LISTED_CODES] = reference_code(feature, table->first + i);
  return true;
}

// Without `use` the codes are exact.
static bool add_search(encoder *self, size_t f, const feature_use *use) {
  const model_feature *feature = &self->model->features[f];
  bool unread = use && !self->model->input_used[f];
  if (unread && feature->lowest == 0 && feature->highest == CODE_MAX) return true;
  feature_search *search = &self->searches[self->search_count++];
  *search = (feature_search){.feature = (uint32_t)f,
                             .column = feature->column,
                             .cut_count = (uint8_t)feature->cut_count,
                             .first_code = feature->first_code,
                             .missing_rank = (uint8_t)(feature->missing_code - feature->first_code),
                             .only_guarded = unread,
                             .low = least_value(feature, feature->lowest),
                             .high = least_value(feature, feature->highest + 1),
                             .takes_gaps = feature->missing_code >= feature->lowest &&
                                           feature->missing_code <= feature->highest,
                             .lowest = feature->lowest,
                             .highest = feature->highest,
                             .stand_in = feature->stand_in};
  search->listed = use && list_codes(feature, use, search);
  return lay_cuts(feature, self->level, search) &&
         list_wholes(feature, &self->model->features[feature->column], self->level, search);
}

static int compare_columns(const void *a, const void *b) {
  return (int)((const feature_search *)a)->column - (int)((const feature_search *)b)->column;
}

dendra_status encoder_build(const dendra_model *model, encoder_purpose purpose, simd_level level,
                            encoder **out, dendra_error *err) {
  size_t count = model->feature_count;
  encoder *self = calloc(1, sizeof *self + count * sizeof *self->searches);
  feature_use *uses = purpose == ENCODE_TO_SCORE ? calloc(count, sizeof *uses) : NULL;
  bool built = self && (uses || purpose == ENCODE_EXACTLY);
  if (built) self->model = model, self->level = level;
  if (uses) note_uses(model, uses);
  for (size_t f = 0; built && f < count; f++) built = add_search(self, f, uses ? &uses[f] : NULL);
  free(uses);
  if (built) qsort(self->searches, self->search_count, sizeof *self->searches, compare_columns);
  built = built && encoder_find_usual(self);
  if (!built) encoder_free(self);
  *out = built ? self : NULL;
  return built ? DENDRA_OK : fail_memory(err);
}

dendra_status encoder_create(const dendra_model *model, encoder **out, dendra_error *err) {
  return encoder_build(model, ENCODE_EXACTLY, simd_best_level(), out, err);
}

void encoder_free(encoder *self) {
  for (size_t i = 0; self && i < self->search_count; i++) {
    free(self->searches[i].cuts);
    free(self->searches[i].wholes);
  }
  if (self) free(self->gains);
  free(self);
}
