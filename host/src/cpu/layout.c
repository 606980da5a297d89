#include "cpu/layout.h"

#include <stdlib.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"

static uint32_t spread(int bound) { return (uint8_t)(bound - CODE_BIAS) * 0x01010101U; }

typedef struct {
  const dendra_model *model;
  bool by_level;
  tile_pair *next_pair;
  tile_lookup *next_lookup;
} tile_builder;

static bool is_looked_up(const tile_builder *builder, model_pair pair) {
  return builder->by_level && has_levels(builder->model, pair.input);
}

// Appends those of the dendrite's pairs that have just the given faces.
static uint16_t append_pairs(tile_builder *builder, const model_dendrite *dendrite, bool lo,
                             bool hi) {
  const tile_pair *first = builder->next_pair;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = builder->model->pairs[dendrite->first_pair + p];
    if (!is_looked_up(builder, pair) && (pair.lo != NO_LO) == lo && (pair.hi != NO_HI) == hi)
      *builder->next_pair++ = (tile_pair){pair.input * TILE_ROWS, spread(pair.lo), spread(pair.hi)};
  }
  return (uint16_t)(builder->next_pair - first);
}

static uint16_t append_lookups(tile_builder *builder, const model_dendrite *dendrite) {
  const dendra_model *model = builder->model;
  const tile_lookup *first = builder->next_lookup;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = model->pairs[dendrite->first_pair + p];
    if (!is_looked_up(builder, pair)) continue;
    tile_lookup *lookup = builder->next_lookup++;
    lookup->offset = (uint32_t)(model_input_count(model) + pair.input) * TILE_ROWS;
    for (size_t level = 0; level < LEVELS_MAX; level++) {
      int32_t margin = reference_pair(pair, model->features[pair.input].levels[level]);
      lookup->margins[level] = (int8_t)MAX(MIN(margin, TAU_MAX), -TAU_MAX);
    }
  }
  return (uint16_t)(builder->next_lookup - first);
}

static dendra_status build_layout(const dendra_model *model, bool by_level, tile_layout *out,
                                  dendra_error *err) {
  *out = (tile_layout){model, calloc(model->dendrite_count + 1, sizeof *out->dendrites),
                       calloc(model->pair_count + 1, sizeof *out->pairs),
                       calloc(by_level * model->pair_count + 1, sizeof *out->lookups), 0};
  if (!out->dendrites || !out->pairs || !out->lookups) return fail_memory(err);
  tile_builder builder = {model, by_level, out->pairs, out->lookups};
  for (size_t k = 0; k < model->dendrite_count; k++) {
    tile_dendrite *laid = &out->dendrites[k];
    laid->first_pair = (uint32_t)(builder.next_pair - out->pairs);
    laid->first_lookup = (uint32_t)(builder.next_lookup - out->lookups);
    laid->two_sided = append_pairs(&builder, &model->dendrites[k], true, true);
    laid->lo_only = append_pairs(&builder, &model->dendrites[k], true, false);
    laid->hi_only = append_pairs(&builder, &model->dendrites[k], false, true);
    out->lookup_count += laid->lookups = append_lookups(&builder, &model->dendrites[k]);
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

static void add_step(row_program *program, uint16_t input) {
  row_step *step = &program->steps[program->step_count];
  for (size_t i = 0; i < BLOCK_DENDRITES; i++) step->lo[i] = NO_LO, step->hi[i] = NO_HI;
  program->step_inputs[program->step_count++] = input;
}

// steps_through holds, by input, the count of steps up to and with its latest one.
static row_block build_block(row_program *program, const model_dendrite *dendrites, size_t count,
                             size_t *steps_through) {
  row_block block = {0};
  size_t first_step = program->step_count;
  for (size_t i = 0; i < count; i++) {
    block.responses[i] = dendrites[i].inhibitory ? -1 : 1;
    for (size_t p = 0; p < dendrites[i].pair_count; p++) {
      model_pair pair = program->model->pairs[dendrites[i].first_pair + p];
      if (steps_through[pair.input] <= first_step) {
        add_step(program, pair.input);
        steps_through[pair.input] = program->step_count;
      }
      row_step *step = &program->steps[steps_through[pair.input] - 1];
      step->lo[i] = pair.lo;
      step->hi[i] = pair.hi;
    }
  }
  block.step_count = (uint32_t)(program->step_count - first_step);
  return block;
}

dendra_status row_program_build(const dendra_model *model, row_program *out, dendra_error *err) {
  size_t most_blocks = model->neuron_count + model->dendrite_count / BLOCK_DENDRITES;
  size_t most_steps = MIN(model->pair_count, most_blocks * model_input_count(model)) + 1;
  *out = (row_program){model, calloc(most_blocks, sizeof *out->blocks),
                       aligned_alloc(sizeof *out->steps, most_steps * sizeof *out->steps),
                       calloc(most_steps, sizeof *out->step_inputs), 0};
  size_t *steps_through = calloc(model_input_count(model), sizeof *steps_through);
  bool allocated = out->blocks && out->steps && out->step_inputs && steps_through;
  row_block *block = out->blocks;
  for (size_t n = 0; allocated && n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    for (size_t k = 0; k < neuron->dendrite_count; k += BLOCK_DENDRITES)
      *block++ = build_block(out, &model->dendrites[neuron->first_dendrite + k],
                             MIN(BLOCK_DENDRITES, neuron->dendrite_count - k), steps_through);
  }
  free(steps_through);
  return allocated ? DENDRA_OK : fail_memory(err);
}

void row_program_release(row_program *program) {
  free(program->blocks);
  free(program->steps);
  free(program->step_inputs);
}
