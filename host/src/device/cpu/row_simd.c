#include "device/cpu/row_simd.h"

#include <simde/x86/avx2.h>
#include <sys/param.h>

#include "model/reference.h"

typedef simde__m256i vector;

typedef struct {
  const row_block *block;
  const row_step *step;
  const uint16_t *step_input;
} cursor;

// The next block's margins, times its signs.
static inline vector next_taus(cursor *at, const uint8_t *inputs) {
  vector margins = simde_mm256_set1_epi16(TAU_MAX);
  for (const row_step *end = at->step + at->block->step_count; at->step < end; at->step++) {
    vector x = simde_mm256_set1_epi16(inputs[*at->step_input++]);
    vector above = simde_mm256_sub_epi16(x, simde_mm256_loadu_si256(at->step->lo));
    vector below = simde_mm256_sub_epi16(simde_mm256_loadu_si256(at->step->hi), x);
    margins = simde_mm256_min_epi16(margins, simde_mm256_min_epi16(above, below));
  }
  margins = simde_mm256_max_epi16(margins, simde_mm256_set1_epi16(-TAU_MAX));
  return simde_mm256_mullo_epi16(margins, simde_mm256_loadu_si256(at->block++->signs));
}

static int32_t vote(cursor *at, const model_neuron *neuron, const uint8_t *inputs) {
  vector sums = simde_mm256_setzero_si256();
  for (size_t k = 0; k < neuron->dendrite_count; k += BLOCK_DENDRITES) {
    vector votes = simde_mm256_max_epi16(next_taus(at, inputs), simde_mm256_setzero_si256());
    sums = simde_mm256_add_epi32(sums, simde_mm256_madd_epi16(votes, simde_mm256_set1_epi16(1)));
  }
  int32_t parts[sizeof sums / sizeof(int32_t)], total = 0;
  simde_mm256_storeu_si256(parts, sums);
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) total += parts[i];
  return total;
}

// The instruction for it takes unsigned lanes.
static inline int32_t least_lane(vector taus) {
  vector raised = simde_mm256_add_epi16(taus, simde_mm256_set1_epi16(TAU_MAX));
  simde__m128i halves = simde_mm_min_epi16(simde_mm256_castsi256_si128(raised),
                                           simde_mm256_extracti128_si256(raised, 1));
  return (uint16_t)simde_mm_cvtsi128_si32(simde_mm_minpos_epu16(halves)) - TAU_MAX;
}

static int32_t fold(cursor *at, const model_neuron *neuron, const uint8_t *inputs) {
  int32_t total = at->block->join_max ? -TAU_MAX : TAU_MAX;
  for (size_t k = 0; k < neuron->dendrite_count;) {
    const row_block *block = at->block;
    int32_t least = least_lane(next_taus(at, inputs));
    total = block->join_max ? MAX(total, -least) : MIN(total, least);
    k += block->dendrite_count;
  }
  return total;
}

void SIMD_NAME(score_row)(const row_program *program, uint8_t *inputs, int32_t *scores) {
  const dendra_model *model = program->model;
  cursor at = {program->blocks, program->steps, program->step_inputs};
  for (size_t n = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    int32_t total =
        neuron->soma == SOMA_VOTE ? vote(&at, neuron, inputs) : fold(&at, neuron, inputs);
    scores = reference_output(model, n, total, inputs, scores);
  }
}
