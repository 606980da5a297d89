// The kernel for step votes.
#include <limits.h>
#include <sys/param.h>

#include "device/cpu/lines.h"
#include "device/cpu/steps.h"

typedef longs plane;

SIMD_INLINE void test_line(const uint8_t *threshold, const uint8_t *end, const bytes *line,
                           plane *out, size_t count) {
  bytes codes[LINE_VECTORS];
  EACH(v, count) codes[v] = line[v] ^ all_bytes(CODE_BIAS);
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

// Returns the next operand.
SIMD_INLINE const uint32_t *run_boxes(size_t count, size_t faces, const uint32_t *operands,
                                      plane *planes) {
  for (; count; count--, operands += 1 + faces) {
    plane all = ~(plane){0};
    if (__builtin_constant_p(faces)) EACH(i, faces) all &= plane_at(planes, operands[1 + i]);
    else
      for (size_t done = 0; done < faces; done += FACE_STEP)
        EACH(i, FACE_STEP) all &= plane_at(planes, operands[1 + done + i]);
    *vectors_at(planes, operands[0]) |= (bytes)all;
  }
  return operands;
}

// The common sizes get loops of their own, without an inner one.
static inline const uint32_t *run_group(box_group group, const uint32_t *operands, plane *planes) {
  switch (group.face_count) {
  case 1: return run_boxes(group.count, 1, operands, planes);
  case 2: return run_boxes(group.count, 2, operands, planes);
  case 3: return run_boxes(group.count, 3, operands, planes);
  case 4: return run_boxes(group.count, 4, operands, planes);
  case 5: return run_boxes(group.count, 5, operands, planes);
  case 6: return run_boxes(group.count, 6, operands, planes);
  case 7: return run_boxes(group.count, 7, operands, planes);
  case SHORT_FACES: return run_boxes(group.count, SHORT_FACES, operands, planes);
  default: return run_boxes(group.count, group.face_count, operands, planes);
  }
}

static void run_batch(const step_program *program, const step_batch batch, plane *planes) {
  plane *votes = planes + program->middle_plane - batch.negatives;
  planes[FALSE_PLANE] = (plane){0};
  planes[TRUE_PLANE] = ~planes[FALSE_PLANE];
  EACH(i, batch.negatives + batch.positives) votes[i] = (plane){0};
  const uint32_t *operands = program->operands + batch.first_operand;
  EACH(g, batch.group_count)
  operands = run_group(program->groups[batch.first_group + g], operands, planes);
  EACH(i, batch.negatives) votes[i] = ~votes[i];
}

// A full adder. Returns the carry.
static inline plane add_two(plane *sum, plane a, plane b) {
  plane odd = a ^ b, carry = (*sum & odd) | (a & ~odd);
  *sum ^= odd;
  return carry;
}

// Adds a sum's votes to the count, from its lowest bit up. Returns the next addend.
static const uint32_t *add_sum(const step_sum *votes, const uint32_t *addends, const plane *planes,
                               plane *carries, plane *count, size_t bits) {
  for (size_t bit = 0, carried = 0; bit < bits; bit++) {
    plane sum = count[bit], *out = carries;
    carries[carried] = (plane){0};
    for (size_t i = 0; i < carried; i += 2) *out++ = add_two(&sum, carries[i], carries[i + 1]);
    const uint32_t *end = addends + (bit < WEIGHT_BITS ? votes->addend_counts[bit] : 0);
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
  const uint32_t *addends = program->addends + own->first_addend;
  plane *planes = room, count[sizeof(int32_t) * CHAR_BIT];
  for (size_t bit = 0; bit == 0 || bit < own->count_bits; bit += CHAR_BIT)
    EACH(i, CHAR_BIT) count[bit + i] = (plane){0};
  const step_sum *sum = program->sums + own->first_sum;
  for (const step_sum *end = sum + own->sum_count; sum < end; sum++) {
    if (sum->starts) run_batch(program, *sum->starts, planes);
    addends =
        add_sum(sum, addends, planes, planes + program->first_carry_plane, count, own->count_bits);
  }
  WITH_VECTORS_FOR(rows, add_count, own, count, begun, totals);
}
