// Gathers a neuron's dendrites into blocks, and each block's pairs into one step an input.
#include <stdlib.h>
#include <sys/param.h>

#include "device/cpu/layout.h"
#include "support/error.h"

static void add_step(row_program *program, uint16_t input) {
  row_step *step = &program->steps[program->step_count];
  for (size_t i = 0; i < BLOCK_DENDRITES; i++) step->lo[i] = NO_LO, step->hi[i] = NO_HI;
  program->step_inputs[program->step_count++] = input;
}

// A fold's first dendrite may take either join, so it takes the second's.
static bool joins_by_max(const model_neuron *neuron, const model_dendrite *dendrites, size_t k) {
  return neuron->soma != SOMA_VOTE && dendrites[k ? k : neuron->dendrite_count > 1].join_max;
}

// Takes the dendrites from the neuron's `first` on. steps_through holds, by input, the count of
// steps up to and with its latest one.
static row_block build_block(row_program *program, const model_neuron *neuron, size_t first,
                             size_t *steps_through) {
  const model_dendrite *dendrites = &program->model->dendrites[neuron->first_dendrite];
  row_block block = {.join_max = joins_by_max(neuron, dendrites, first)};
  for (size_t i = 0; i < BLOCK_DENDRITES; i++) block.signs[i] = neuron->soma != SOMA_VOTE;
  size_t first_step = program->step_count;
  for (size_t k = first; k < MIN(first + BLOCK_DENDRITES, neuron->dendrite_count) &&
                         joins_by_max(neuron, dendrites, k) == block.join_max;
       k++) {
    size_t lane = block.dendrite_count++;
    block.signs[lane] = dendrites[k].inhibitory == block.join_max ? 1 : -1;
    for (size_t p = 0; p < dendrites[k].pair_count; p++) {
      model_pair pair = program->model->pairs[dendrites[k].first_pair + p];
      if (steps_through[pair.input] <= first_step) {
        add_step(program, pair.input);
        steps_through[pair.input] = program->step_count;
      }
      row_step *step = &program->steps[steps_through[pair.input] - 1];
      step->lo[lane] = pair.lo;
      step->hi[lane] = pair.hi;
    }
  }
  block.step_count = (uint32_t)(program->step_count - first_step);
  return block;
}

// There is room for the worst case, but most of it is never touched.
dendra_status row_program_build(const dendra_model *model, row_program *out, dendra_error *err) {
  *out =
      (row_program){model, calloc(model->dendrite_count + 1, sizeof *out->blocks),
                    aligned_alloc(sizeof *out->steps, (model->pair_count + 1) * sizeof *out->steps),
                    calloc(model->pair_count + 1, sizeof *out->step_inputs), 0};
  size_t *steps_through = calloc(model_input_count(model), sizeof *steps_through);
  bool allocated = out->blocks && out->steps && out->step_inputs && steps_through;
  row_block *block = out->blocks;
  for (size_t n = 0; allocated && n < model->neuron_count; n++)
    for (size_t k = 0; k < model->neurons[n].dendrite_count; k += block++->dendrite_count)
      *block = build_block(out, &model->neurons[n], k, steps_through);
  free(steps_through);
  return allocated ? DENDRA_OK : fail_memory(err);
}

void row_program_release(row_program *program) {
  free(program->blocks);
  free(program->steps);
  free(program->step_inputs);
}
