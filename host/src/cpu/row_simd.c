#include "cpu/row_simd.h"

#include <simde/x86/avx2.h>
#include <sys/param.h>

#include "model/reference.h"

typedef simde__m256i vector;

typedef struct {
  const row_block *block;
  const row_step *step;
  const uint16_t *step_input;
} cursor;

static inline vector next_margins(cursor *at, const uint8_t *inputs) {
  vector margins = simde_mm256_set1_epi16(TAU_MAX);
  for (const row_step *end = at->step + at->block->step_count; at->step < end; at->step++) {
    vector x = simde_mm256_set1_epi16(inputs[*at->step_input++]);
    vector above = simde_mm256_sub_epi16(x, simde_mm256_loadu_si256(at->step->lo));
    vector below = simde_mm256_sub_epi16(simde_mm256_loadu_si256(at->step->hi), x);
    margins = simde_mm256_min_epi16(margins, simde_mm256_min_epi16(above, below));
  }
  at->block++;
  return simde_mm256_max_epi16(margins, simde_mm256_set1_epi16(-TAU_MAX));
}

static int32_t vote(cursor *at, const model_neuron *neuron, const uint8_t *inputs) {
  vector sums = simde_mm256_setzero_si256();
  for (size_t k = 0; k < neuron->dendrite_count; k += BLOCK_DENDRITES) {
    vector responses = simde_mm256_loadu_si256(at->block->responses);
    vector taus = simde_mm256_mullo_epi16(next_margins(at, inputs), responses);
    vector votes = simde_mm256_max_epi16(taus, simde_mm256_setzero_si256());
    sums = simde_mm256_add_epi32(sums, simde_mm256_madd_epi16(votes, simde_mm256_set1_epi16(1)));
  }
  int32_t parts[sizeof sums / sizeof(int32_t)], total = 0;
  simde_mm256_storeu_si256(parts, sums);
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) total += parts[i];
  return total;
}

static int32_t fold(cursor *at, const model_neuron *neuron, const model_dendrite *dendrites,
                    const uint8_t *inputs) {
  int32_t total = 0;
  for (size_t k = 0; k < neuron->dendrite_count; k += BLOCK_DENDRITES) {
    int16_t margins[BLOCK_DENDRITES];
    simde_mm256_storeu_si256(margins, next_margins(at, inputs));
    for (size_t i = 0; i < MIN(BLOCK_DENDRITES, neuron->dendrite_count - k); i++)
      total = reference_join(neuron, &dendrites[k + i], k + i, total, margins[i]);
  }
  return total;
}

void SIMD_NAME(score_row)(const row_program *program, uint8_t *inputs, int32_t *scores) {
  const dendra_model *model = program->model;
  cursor at = {program->blocks, program->steps, program->step_inputs};
  for (size_t n = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    int32_t total = neuron->votes
                        ? vote(&at, neuron, inputs)
                        : fold(&at, neuron, &model->dendrites[neuron->first_dendrite], inputs);
    scores = reference_output(model, n, total, inputs, scores);
  }
}
