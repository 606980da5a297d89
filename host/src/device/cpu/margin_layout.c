// Sorts each dendrite's pairs by the instructions that they need.
#include <stdlib.h>
#include <sys/param.h>

#include "device/cpu/margins.h"
#include "support/error.h"

typedef struct {
  const dendra_model *model;
  size_t tile_rows;
  const uint32_t *level_lines; // by input, or NULL; 0 where there is none
  margin_pair *next_pair;
  margin_lookup *next_lookup;
  const model_pair *pairs, *pairs_end; // of the dendrite at hand
  bool plain_vote;
} margin_builder;

// A byte that stands four times in memory is spread over a vector by a plain load.
static uint32_t four_times(int byte) { return (uint8_t)byte * 0x01010101U; }

static bool is_looked_up(const margin_builder *builder, const model_pair *pair) {
  return builder->level_lines && builder->level_lines[pair->input];
}

// Appends those of the dendrite's pairs that have just the given faces.
static uint16_t append_pairs(margin_builder *builder, bool lo, bool hi) {
  const margin_pair *first = builder->next_pair;
  for (const model_pair *pair = builder->pairs; pair < builder->pairs_end; pair++) {
    if (is_looked_up(builder, pair) || (pair->lo != NO_LO) != lo || (pair->hi != NO_HI) != hi)
      continue;
    margin_pair *laid = builder->next_pair++;
    laid->offset = (uint32_t)(pair->input * builder->tile_rows);
    laid->hi = four_times(pair->hi - CODE_BIAS);
    if (builder->plain_vote) laid->width = four_times(MAX(pair->hi - pair->lo, 0));
    else laid->lo = four_times(pair->lo - CODE_BIAS);
  }
  return (uint16_t)(builder->next_pair - first);
}

static uint16_t append_lookups(margin_builder *builder) {
  const margin_lookup *first = builder->next_lookup;
  int32_t least = builder->plain_vote ? 0 : -TAU_MAX;
  for (const model_pair *pair = builder->pairs; pair < builder->pairs_end; pair++) {
    if (!is_looked_up(builder, pair)) continue;
    margin_lookup *lookup = builder->next_lookup++;
    lookup->offset = (uint32_t)(builder->level_lines[pair->input] * builder->tile_rows);
    for (size_t level = 0; level < LEVELS_MAX; level++) {
      int32_t margin = pair_margin(*pair, builder->model->features[pair->input].levels[level]);
      lookup->margins[level] = (int8_t)MAX(MIN(margin, TAU_MAX), least);
    }
  }
  return (uint16_t)(builder->next_lookup - first);
}

static margin_dendrite lay_dendrite(margin_builder *builder, const model_dendrite *dendrite,
                                    bool votes, const margin_layout *layout) {
  builder->pairs = builder->model->pairs + dendrite->first_pair;
  builder->pairs_end = builder->pairs + dendrite->pair_count;
  builder->plain_vote = votes && !dendrite->inhibitory;
  int most_vote = TAU_MAX;
  for (const model_pair *pair = builder->pairs; pair < builder->pairs_end; pair++) {
    builder->plain_vote &= pair->lo != NO_LO && pair->hi != NO_HI;
    most_vote = MIN(most_vote, MAX(pair->hi - pair->lo, 0) / 2);
  }
  margin_dendrite laid = {.first_pair = (uint32_t)(builder->next_pair - layout->pairs),
                          .first_lookup = (uint32_t)(builder->next_lookup - layout->lookups),
                          .inhibitory = dendrite->inhibitory,
                          .join_max = dendrite->join_max,
                          .plain_vote = builder->plain_vote,
                          .most_vote = (uint8_t)(dendrite->inhibitory ? TAU_MAX : most_vote)};
  laid.two_sided = append_pairs(builder, true, true);
  laid.lo_only = append_pairs(builder, true, false);
  laid.hi_only = append_pairs(builder, false, true);
  laid.lookups = append_lookups(builder);
  return laid;
}

static bool build_layout(margin_builder builder, margin_layout *out) {
  const dendra_model *model = builder.model;
  *out = (margin_layout){calloc(model->neuron_count + 1, sizeof *out->first_dendrites),
                         calloc(model->margin_count + 1, sizeof *out->dendrites),
                         builder.next_pair = calloc(model->pair_count + 1, sizeof *out->pairs),
                         builder.next_lookup = calloc(builder.level_lines ? model->pair_count : 1,
                                                      sizeof *out->lookups)};
  if (!out->first_dendrites || !out->dendrites || !out->pairs || !out->lookups) return false;
  for (uint32_t n = 0, count = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    for (size_t k = 0; k < neuron->dendrite_count; k++) {
      const model_dendrite *dendrite = &model->dendrites[neuron->first_dendrite + k];
      if (!dendrite->weight)
        out->dendrites[count++] = lay_dendrite(&builder, dendrite, neuron->soma == SOMA_VOTE, out);
    }
    out->first_dendrites[n + 1] = count;
  }
  return true;
}

static void list_levelled(const dendra_model *model, uint32_t *level_lines, level_list *list) {
  for (size_t k = 0; k < model->dendrite_count; k++) {
    const model_dendrite *dendrite = &model->dendrites[k];
    for (size_t p = 0; !dendrite->weight && p < dendrite->pair_count; p++) {
      uint32_t f = model->pairs[dendrite->first_pair + p].input;
      if (f >= model->feature_count || !model->features[f].level_count || level_lines[f]) continue;
      level_lines[f] = (uint32_t)(model_input_count(model) + list->count);
      list->features[list->count++] = f;
    }
  }
}

dendra_status margin_program_build(const dendra_model *model, simd_level level, margin_program *out,
                                   dendra_error *err) {
  *out = (margin_program){.levelled.features = calloc(model->feature_count, sizeof(uint32_t))};
  uint32_t *level_lines = calloc(model_input_count(model), sizeof *level_lines);
  margin_builder builder = {.model = model, .tile_rows = TILE_ROWS_AT(level)};
  bool built = out->levelled.features && level_lines && build_layout(builder, &out->plain);
  if (built) list_levelled(model, level_lines, &out->levelled);
  builder.level_lines = level_lines;
  if (built && out->levelled.count) built = build_layout(builder, &out->by_level);
  free(level_lines);
  return built ? DENDRA_OK : fail_memory(err);
}

static void release_layout(margin_layout *layout) {
  free(layout->first_dendrites);
  free(layout->dendrites);
  free(layout->pairs);
  free(layout->lookups);
}

void margin_program_release(margin_program *program) {
  release_layout(&program->plain);
  release_layout(&program->by_level);
  free(program->levelled.features);
}
