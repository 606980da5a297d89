// The kernel for step votes.
#include <limits.h>
#include <sys/param.h>

#include "device/cpu/lines.h"
#include "device/cpu/steps.h"

typedef longs plane;

SIMD_INLINE void test_line(const uint8_t *threshold, const uint8_t *end, const bytes *line,
                           plane *out, size_t count) {
  bytes codes[LINE_VECTORS];
  EACH(v, count) codes[v] = line[v];
  for (; threshold < end; threshold++) {
    bytes bound = all_bytes(*threshold - CODE_BIAS), below = {0};
    EACH(i, count) below = note_greater(below, (int)(count - 1 - i), bound, codes[count - 1 - i]);
    *out++ = ~(plane)below;
    *out++ = (plane)below;
  }
}

void SIMD_NAME(test_thresholds)(const step_program *program, size_t input, const uint8_t *line,
                                size_t rows, void *planes) {
  size_t first = program->first_thresholds[input], end = program->first_thresholds[input + 1];
  WITH_VECTORS_FOR(rows, test_line, program->thresholds + first, program->thresholds + end,
                   (const bytes *)line, (plane *)planes + FIRST_TEST_PLANE + 2 * first);
}

static inline plane plane_at(const plane *planes, uint32_t offset) {
  return (plane)*vectors_at(planes, offset);
}

SIMD_INLINE void run_gates(gate_group group, size_t operand_count, const uint32_t *operands,
                           const plane *planes, plane *out) {
  plane flip = (plane)all_bytes(-group.inverted);
  for (const plane *end = out + group.count; out < end; operands += operand_count) {
    plane all = ~(plane){0};
    EACH(i, operand_count) all &= plane_at(planes, operands[i]);
    *out++ = all ^ flip;
  }
}

// The common sizes get loops of their own, without an inner one.
static inline void run_group(gate_group group, const uint32_t *operands, const plane *planes,
                             plane *out) {
  switch (group.operand_count) {
  case 2: run_gates(group, 2, operands, planes, out); break;
  case 3: run_gates(group, 3, operands, planes, out); break;
  case 4: run_gates(group, 4, operands, planes, out); break;
  case 5: run_gates(group, 5, operands, planes, out); break;
  case 6: run_gates(group, 6, operands, planes, out); break;
  default: run_gates(group, group.operand_count, operands, planes, out);
  }
}

// A full adder. Returns the carry.
static inline plane add_two(plane *sum, plane a, plane b) {
  plane odd = a ^ b, carry = (*sum & odd) | (a & ~odd);
  *sum ^= odd;
  return carry;
}

// Adds a batch's votes to the count, from its lowest bit up. Returns the next operand.
static const uint32_t *add_batch(const step_batch *batch, const uint32_t *addends,
                                 const plane *planes, plane *carries, plane *count, size_t bits) {
  for (size_t bit = 0, carried = 0; bit < bits; bit++) {
    plane sum = count[bit], *out = carries;
    carries[carried] = (plane){0};
    for (size_t i = 0; i < carried; i += 2) *out++ = add_two(&sum, carries[i], carries[i + 1]);
    const uint32_t *end = addends + (bit < WEIGHT_BITS ? batch->addend_counts[bit] : 0);
    for (; addends < end; addends += 2)
      *out++ = add_two(&sum, plane_at(planes, addends[0]), plane_at(planes, addends[1]));
    count[bit] = sum;
    carried = (size_t)(out - carries);
  }
  return addends;
}

// Turns eight planes into a line with a byte for each row, by swapping ever smaller squares.
static inline void planes_to_line(plane eight[LINE_VECTORS]) {
  static const uint8_t low_halves[] = {0x55, 0x33, 0x0F};
  EACH(round, 3) {
    size_t shift = (size_t)1 << round;
    plane low = (plane)all_bytes(low_halves[round]);
    EACH(a, LINE_VECTORS) {
      if (a & shift) continue;
      plane swapped = ((eight[a] >> shift) ^ eight[a + shift]) & low;
      eight[a + shift] ^= swapped;
      eight[a] ^= swapped << shift;
    }
  }
}

SIMD_INLINE void add_count(const step_neuron *neuron, plane *count, bool begun,
                           int32_t *restrict totals, size_t vectors) {
  int32_t constant = neuron->constant;
  for (size_t bit = 0; bit == 0 || bit < neuron->count_bits; bit += CHAR_BIT) {
    planes_to_line(count + bit);
    const uint8_t *line = (const uint8_t *)(count + bit);
    for (size_t row = 0; row < vectors * VECTOR_BYTES; row++)
      totals[row] = (begun ? totals[row] : 0) + constant + ((int32_t)line[row] << bit);
    begun = true, constant = 0;
  }
}

void SIMD_NAME(total_steps)(const step_program *program, size_t neuron, void *room, size_t rows,
                            bool begun, int32_t *totals) {
  const step_neuron *own = &program->neurons[neuron];
  const gate_group *group = program->groups + own->first_group;
  const uint32_t *operands = program->operands + own->first_operand;
  plane *planes = room, count[sizeof(int32_t) * CHAR_BIT];
  for (size_t bit = 0; bit == 0 || bit < own->count_bits; bit += CHAR_BIT)
    EACH(i, CHAR_BIT) count[bit + i] = (plane){0};
  for (size_t b = own->first_batch; b < own->first_batch + own->batch_count; b++) {
    const step_batch *batch = &program->batches[b];
    plane *out = planes + program->first_gate_plane;
    for (const gate_group *end = group + batch->group_count; group < end; group++) {
      run_group(*group, operands, planes, out);
      operands += (size_t)group->count * group->operand_count;
      out += group->count;
    }
    operands = add_batch(batch, operands, planes, planes + program->first_carry_plane, count,
                         own->count_bits);
  }
  WITH_VECTORS_FOR(rows, add_count, own, count, begun, totals);
}
