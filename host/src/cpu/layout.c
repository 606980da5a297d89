#include "cpu/layout.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"

static uint32_t spread(int bound) { return (uint8_t)(bound - CODE_BIAS) * 0x01010101U; }

// Appends those of the pairs that have just the given faces.
static uint16_t append_pairs(tile_pair **next, const model_pair *pairs, size_t count, bool lo,
                             bool hi) {
  tile_pair *first = *next;
  for (const model_pair *pair = pairs; pair < pairs + count; pair++)
    if ((pair->lo != NO_LO) == lo && (pair->hi != NO_HI) == hi)
      *(*next)++ = (tile_pair){pair->input * TILE_ROWS, spread(pair->lo), spread(pair->hi)};
  return (uint16_t)(*next - first);
}

dendra_status tile_program_build(const dendra_model *model, tile_program *out, dendra_error *err) {
  *out = (tile_program){model, calloc(model->dendrite_count + 1, sizeof *out->dendrites),
                        calloc(model->pair_count + 1, sizeof *out->pairs)};
  if (!out->dendrites || !out->pairs) return fail_memory(err);
  tile_pair *next = out->pairs;
  for (size_t k = 0; k < model->dendrite_count; k++) {
    size_t count = model->dendrites[k].pair_count;
    if (!count) continue;
    const model_pair *pairs = &model->pairs[model->dendrites[k].first_pair];
    tile_dendrite *dendrite = &out->dendrites[k];
    dendrite->first_pair = (uint32_t)(next - out->pairs);
    dendrite->two_sided = append_pairs(&next, pairs, count, true, true);
    dendrite->lo_only = append_pairs(&next, pairs, count, true, false);
    dendrite->hi_only = append_pairs(&next, pairs, count, false, true);
  }
  return DENDRA_OK;
}

void tile_program_release(tile_program *program) {
  free(program->dendrites);
  free(program->pairs);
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
