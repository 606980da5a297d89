// Sorts each dendrite's pairs by the instructions that they need.
#include <stdlib.h>
#include <sys/param.h>

#include "device/cpu/layout.h"
#include "model/reference.h"
#include "support/error.h"

static uint32_t spread(int byte) { return (uint8_t)byte * 0x01010101U; }

typedef struct {
  const dendra_model *model;
  bool by_level;
  tile_pair *next_pair;
  tile_lookup *next_lookup;
  const model_pair *pairs, *pairs_end; // of the dendrite at hand
  bool plain_vote;
} tile_builder;

static bool is_looked_up(const tile_builder *builder, const model_pair *pair) {
  return builder->by_level && has_levels(builder->model, pair->input);
}

// Appends those of the dendrite's pairs that have just the given faces.
static uint16_t append_pairs(tile_builder *builder, bool lo, bool hi) {
  const tile_pair *first = builder->next_pair;
  for (const model_pair *pair = builder->pairs; pair < builder->pairs_end; pair++) {
    if (is_looked_up(builder, pair) || (pair->lo != NO_LO) != lo || (pair->hi != NO_HI) != hi)
      continue;
    tile_pair *laid = builder->next_pair++;
    laid->offset = pair->input * TILE_ROWS;
    laid->hi = spread(pair->hi - CODE_BIAS);
    if (builder->plain_vote) laid->width = spread(MAX(pair->hi - pair->lo, 0));
    else laid->lo = spread(pair->lo - CODE_BIAS);
  }
  return (uint16_t)(builder->next_pair - first);
}

static uint16_t append_lookups(tile_builder *builder) {
  const dendra_model *model = builder->model;
  const tile_lookup *first = builder->next_lookup;
  int32_t least = builder->plain_vote ? 0 : -TAU_MAX;
  for (const model_pair *pair = builder->pairs; pair < builder->pairs_end; pair++) {
    if (!is_looked_up(builder, pair)) continue;
    tile_lookup *lookup = builder->next_lookup++;
    lookup->offset = (uint32_t)(model_input_count(model) + pair->input) * TILE_ROWS;
    for (size_t level = 0; level < LEVELS_MAX; level++) {
      int32_t margin = pair_margin(*pair, model->features[pair->input].levels[level]);
      lookup->margins[level] = (int8_t)MAX(MIN(margin, TAU_MAX), least);
    }
  }
  return (uint16_t)(builder->next_lookup - first);
}

static void lay_dendrite(tile_builder *builder, size_t k, bool votes, tile_layout *out) {
  const model_dendrite *dendrite = &builder->model->dendrites[k];
  builder->pairs = builder->model->pairs + dendrite->first_pair;
  builder->pairs_end = builder->pairs + dendrite->pair_count;
  builder->plain_vote = votes && !dendrite->inhibitory && !dendrite->weight;
  for (const model_pair *pair = builder->pairs; pair < builder->pairs_end; pair++)
    builder->plain_vote &= pair->lo != NO_LO && pair->hi != NO_HI;

  tile_dendrite *laid = &out->dendrites[k];
  laid->plain_vote = builder->plain_vote;
  laid->first_pair = (uint32_t)(builder->next_pair - out->pairs);
  laid->first_lookup = (uint32_t)(builder->next_lookup - out->lookups);
  laid->two_sided = append_pairs(builder, true, true);
  laid->lo_only = append_pairs(builder, true, false);
  laid->hi_only = append_pairs(builder, false, true);
  out->lookup_count += laid->lookups = append_lookups(builder);
}

static dendra_status build_layout(const dendra_model *model, bool by_level, tile_layout *out,
                                  dendra_error *err) {
  *out = (tile_layout){model, calloc(model->dendrite_count + 1, sizeof *out->dendrites),
                       calloc(model->pair_count + 1, sizeof *out->pairs),
                       calloc(by_level * model->pair_count + 1, sizeof *out->lookups), 0};
  if (!out->dendrites || !out->pairs || !out->lookups) return fail_memory(err);
  tile_builder builder = {model, by_level, .next_pair = out->pairs, .next_lookup = out->lookups};
  for (size_t n = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    for (size_t k = 0; k < neuron->dendrite_count; k++)
      lay_dendrite(&builder, neuron->first_dendrite + k, neuron->soma == SOMA_VOTE, out);
  }
  return DENDRA_OK;
}

static void release_layout(tile_layout *layout) {
  free(layout->dendrites);
  free(layout->pairs);
  free(layout->lookups);
}

dendra_status tile_program_build(const dendra_model *model, tile_program *out, dendra_error *err) {
  *out = (tile_program){0};
  TRY(build_layout(model, false, &out->plain, err));
  return build_layout(model, true, &out->by_level, err);
}

void tile_program_release(tile_program *program) {
  release_layout(&program->plain);
  release_layout(&program->by_level);
}
