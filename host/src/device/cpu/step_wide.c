// The kernel for step votes.
#include <limits.h>
#include <string.h>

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

// Loads are the limit, so one load brings two operands.
SIMD_INLINE plane and_faces(const uint32_t *operands, size_t count, const plane *planes) {
  plane all = count % 2 ? plane_at(planes, operands[count - 1]) : ~(plane){0};
  EACH(i, count / 2) {
    uint64_t two;
    memcpy(&two, operands + 2 * i, sizeof two);
    all &= plane_at(planes, (uint32_t)two) & plane_at(planes, (uint32_t)(two >> 32));
  }
  return all;
}

// Takes the faces `step` at a time. Returns the next operand.
SIMD_INLINE const uint32_t *run_boxes(size_t count, size_t faces, size_t step,
                                      const uint32_t *operands, plane *planes) {
  for (; count; count--, operands += 1 + faces) {
    plane all = ~(plane){0};
    for (size_t done = 0; done < faces; done += step)
      all &= and_faces(operands + 1 + done, step, planes);
    *vectors_at(planes, operands[0]) |= (bytes)all;
  }
  return operands;
}

// The common sizes get loops of their own, without an inner one.
static inline const uint32_t *run_group(box_group group, const uint32_t *operands, plane *planes) {
  switch (group.face_count) {
  case 1: return run_boxes(group.count, 1, 1, operands, planes);
  case 2: return run_boxes(group.count, 2, 2, operands, planes);
  case 3: return run_boxes(group.count, 3, 3, operands, planes);
  case 4: return run_boxes(group.count, 4, 4, operands, planes);
  case 5: return run_boxes(group.count, 5, 5, operands, planes);
  case 6: return run_boxes(group.count, 6, 6, operands, planes);
  case 7: return run_boxes(group.count, 7, 7, operands, planes);
  case SHORT_FACES: return run_boxes(group.count, SHORT_FACES, SHORT_FACES, operands, planes);
  default: return run_boxes(group.count, group.face_count, FACE_STEP, operands, planes);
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

// A number for each row, from its lowest bit up.
typedef struct {
  plane planes[sizeof(int32_t) * CHAR_BIT];
  size_t bits;
} tally;

// Planes are turned into lines eight at a time, so those up to the next multiple are cleared.
static inline void start_tally(tally *self, uint32_t start, uint32_t most) {
  self->bits = sizeof most * CHAR_BIT - (size_t)__builtin_clz(most | 1);
  for (size_t low = 0; low < self->bits; low += CHAR_BIT)
    EACH(i, CHAR_BIT) self->planes[low + i] = (plane){0} - (start >> (low + i) & 1);
}

SIMD_INLINE void write_tally(tally *self, int32_t constant, bool begun, int32_t *restrict totals,
                             size_t vectors) {
  for (size_t bit = 0; bit < self->bits; bit += CHAR_BIT) {
    planes_to_line(self->planes + bit);
    const uint8_t *line = (const uint8_t *)(self->planes + bit);
    for (size_t row = 0; row < vectors * VECTOR_BYTES; row++)
      totals[row] = (begun ? totals[row] : 0) + constant + ((int32_t)line[row] << bit);
    begun = true, constant = 0;
  }
}

// Writes the count plus a constant into the totals, or adds it if those are begun.
static void spend_tally(tally *self, int32_t constant, size_t rows, bool begun, int32_t *totals) {
  WITH_VECTORS_FOR(rows, write_tally, self, constant, begun, totals);
}

static void count_votes(const step_program *program, const step_neuron *neuron, plane *planes,
                        tally *votes) {
  const uint32_t *addends = program->addends + neuron->first_addend;
  const step_sum *sum = program->sums + neuron->first_sum;
  for (const step_sum *end = sum + neuron->sum_count; sum < end; sum++) {
    if (sum->starts) run_batch(program, *sum->starts, planes);
    addends = add_sum(sum, addends, planes, planes + program->first_carry_plane, votes->planes,
                      votes->bits);
  }
}

void SIMD_NAME(total_steps)(const step_program *program, size_t neuron, void *planes, size_t rows,
                            bool begun, int32_t *totals) {
  const step_neuron *own = &program->neurons[neuron];
  tally votes;
  start_tally(&votes, 0, own->most_count);
  count_votes(program, own, planes, &votes);
  spend_tally(&votes, own->constant, rows, begun, totals);
}

static inline plane choose_bits(plane rows, plane there, plane elsewhere) {
  return (rows & there) | (~rows & elsewhere);
}

static inline void overtake(const tally *votes, size_t class_index, tally *best, tally *nearest) {
  plane ahead = {0};
  EACH(bit, best->bits)
  ahead = choose_bits(votes->planes[bit] ^ best->planes[bit], votes->planes[bit], ahead);
  EACH(bit, best->bits)
  best->planes[bit] = choose_bits(ahead, votes->planes[bit], best->planes[bit]);
  EACH(bit, nearest->bits)
  nearest->planes[bit] =
      choose_bits(ahead, (plane){0} - (class_index >> bit & 1), nearest->planes[bit]);
}

void SIMD_NAME(race_steps)(const step_program *program, const dendra_model *model, void *planes,
                           size_t rows, int32_t *best, int32_t *nearest) {
  const step_race race = program->race;
  tally votes, most, leader;
  start_tally(&most, 0, race.most_count);
  start_tally(&leader, 0, (uint32_t)model->class_count - 1);
  EACH(c, model->class_count) {
    const step_neuron *own = &program->neurons[c];
    start_tally(&votes, (uint32_t)(own->constant - model->neurons[c].threshold - race.base),
                race.most_count);
    count_votes(program, own, planes, &votes);
    overtake(&votes, c, &most, &leader);
  }
  spend_tally(&most, race.base, rows, false, best);
  spend_tally(&leader, 0, rows, false, nearest);
}
