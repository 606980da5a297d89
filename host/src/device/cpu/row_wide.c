// The kernel for dendrites on a lone row.
#include <sys/param.h>

#include "device/cpu/row.h"
#include "model/reference.h"
#include "support/vectors.h"

typedef struct {
  size_t block;
  const bytes *vectors;
  const uint32_t *windows;
  bool carry; // a step vote that goes on in the next block has fired
} cursor;

// Adding ones to a union's lanes carries any of them that fires into its last lane.
static inline bytes join_unions(bytes fired, uint64_t joined, bool *carry) {
  uint64_t bits = sign_bits(fired), sum = (bits & joined) + joined + *carry;
  *carry = (joined & (bits | ~sum)) >> (VECTOR_BYTES - 1);
  return lanes_of_bits(bits | sum);
}

static inline bytes next_cells(const row_program *program, const uint8_t *sources, cursor *at) {
  const row_block *block = &program->blocks[at->block++];
  const bytes *own = at->vectors, *probe = own + BLOCK_VECTORS;
  bytes margins = all_bytes(TAU_MAX);
#pragma GCC unroll 2
  for (size_t i = 0; i < block->probe_count; i++, probe += 2)
    margins =
        least(margins, minus(look_up(load_table(sources + at->windows[i]), probe[0]), probe[1]));
  at->vectors = probe;
  at->windows += block->probe_count;

  bytes flips = own[BLOCK_FLIPS], floors = own[BLOCK_FLOORS];
  bytes taus = minus(margins ^ flips, flips);
  bytes fired = (bytes)((unsigned_bytes)taus <= TAU_MAX);
  if (block->joined || at->carry) fired = join_unions(fired, block->joined, &at->carry);
  return BYTEWISE(sub_epi8, most(taus, floors), floors) |
         ((fired ^ own[BLOCK_NEGATIVES]) & own[BLOCK_WEIGHTS]);
}

// A span's cells from `done` on, flipped if asked, with 0 past its end.
static inline bytes span_cells(const uint8_t *cells, row_span span, size_t done, bytes flip) {
  static const uint8_t ones_then_zeros[2 * VECTOR_BYTES] = {[0 ... VECTOR_BYTES - 1] = UINT8_MAX};
  size_t count = MIN(span.cell_count - done, VECTOR_BYTES);
  return (load_unaligned(cells + span.first_cell + done) ^ flip) &
         load_unaligned(ones_then_zeros + VECTOR_BYTES - count);
}

static inline int32_t span_sum(const uint8_t *cells, row_span span) {
  longs sums = {0};
  for (size_t done = 0; done < span.cell_count; done += VECTOR_BYTES)
    sums += (longs)BYTEWISE(sad_epu8, span_cells(cells, span, done, (bytes){0}), (bytes){0});
  return (int32_t)sum_of_longs(sums);
}

// The least cell is the greatest of the flipped ones.
static inline int32_t span_extreme(const uint8_t *cells, row_span span) {
  uint8_t flip = span.kind == SPAN_LEAST ? UINT8_MAX : 0, greatest = 0;
  bytes lanes = {0};
  for (size_t done = 0; done < span.cell_count; done += VECTOR_BYTES)
    lanes = BYTEWISE(max_epu8, lanes, span_cells(cells, span, done, all_bytes(flip)));
  for (size_t i = 0; i < VECTOR_BYTES; i++) greatest = MAX(greatest, ((uint8_t *)&lanes)[i]);
  return (greatest ^ flip) - TAU_MAX;
}

static inline int32_t join_span(int32_t total, bool begun, const uint8_t *cells, row_span span) {
  if (span.kind == SPAN_SUM) return total + span_sum(cells, span);
  int32_t extreme = span_extreme(cells, span);
  return !begun ? extreme : span.kind == SPAN_MOST ? MAX(total, extreme) : MIN(total, extreme);
}

// Biases and complements the vector of inputs that holds this one.
static inline void present_inputs(const row_program *program, uint8_t *room, size_t input) {
  bytes *codes = (bytes *)room + input / VECTOR_BYTES;
  size_t apart = program->complements / VECTOR_BYTES;
  codes[apart] = *codes ^ all_bytes(CODE_BIAS);
  codes[2 * apart] = ~codes[apart];
}

void SIMD_NAME(score_row)(const row_program *program, uint8_t *room, int32_t *scores) {
  const dendra_model *model = program->model;
  const uint8_t *sources = room + program->complements;
  uint8_t *cells = room + 3 * program->complements;
  for (size_t f = 0; f < model->feature_count; f += VECTOR_BYTES) present_inputs(program, room, f);
  cursor at = {0, (const bytes *)program->vectors, program->windows, false};
  const row_span *span = program->spans;
  for (size_t n = 0; n < model->neuron_count; n++) {
    const row_neuron neuron = program->neurons[n];
    for (bytes *out = (bytes *)cells + at.block; at.block < neuron.blocks_before; out++)
      *out = next_cells(program, sources, &at);
    int32_t total = neuron.constant;
    for (size_t i = 0; i < neuron.span_count; i++) total = join_span(total, i, cells, *span++);
    if (!model->neurons[n].hidden) {
      *scores++ = reference_score(&model->neurons[n], total);
      continue;
    }
    reference_output(model, n, total, room, scores);
    present_inputs(program, room, model->feature_count + n);
  }
}
