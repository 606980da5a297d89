// Compiles step votes into gates and adders. Gates are sorted by shape, since a branch that the
// processor does not foresee costs more than several gates.
#include <stdlib.h>
#include <sys/param.h>

#include "device/cpu/steps.h"
#include "support/error.h"

enum { BATCH_BOXES = 384, CODES = CODE_MAX + 1, SET_WORDS = CODES / 64 };

// A box, or a union: that is the inverted AND of its inverted boxes.
typedef struct {
  uint32_t dendrite; // its own, or a union's first
  uint32_t operand_count;
  bool is_union, inverted;
  uint8_t weight; // its size, if this gate's plane is a vote
} gate;

typedef struct {
  const dendra_model *model;
  step_program *program;
  size_t plane_bytes;
  uint64_t (*tested)[SET_WORDS]; // by input: its thresholds
  uint32_t *box_planes;          // by dendrite
  gate *gates;                   // of the batch at hand
  size_t gate_count, most_gates, batch_count, group_count, operand_count;
} step_builder;

static bool is_threshold(int code) { return code > 0 && code < CODES; }

static void list_thresholds(step_builder *builder) {
  const dendra_model *model = builder->model;
  for (const model_dendrite *box = model->dendrites, *end = box + model->dendrite_count; box < end;
       box++)
    for (size_t p = 0; box->weight && p < box->pair_count; p++) {
      model_pair pair = model->pairs[box->first_pair + p];
      code_range range = step_range(box, pair);
      uint64_t *set = builder->tested[pair.input];
      if (is_threshold(range.from)) set[range.from / 64] |= 1ULL << range.from % 64;
      if (is_threshold(range.until)) set[range.until / 64] |= 1ULL << range.until % 64;
    }
  uint32_t count = 0;
  for (size_t input = 0; input < model_input_count(model); input++) {
    for (int word = 0; word < SET_WORDS; word++)
      for (uint64_t left = builder->tested[input][word]; left; left &= left - 1)
        builder->program->thresholds[count++] = (uint8_t)(64 * word + __builtin_ctzll(left));
    builder->program->first_thresholds[input + 1] = count;
  }
  builder->program->first_gate_plane = FIRST_TEST_PLANE + 2 * count;
}

static size_t test_plane(const step_builder *builder, size_t input, int code, bool below) {
  if (!is_threshold(code)) return FALSE_PLANE;
  const uint64_t *set = builder->tested[input];
  size_t index = builder->program->first_thresholds[input];
  for (int word = 0; word < code / 64; word++) index += (size_t)__builtin_popcountll(set[word]);
  index += (size_t)__builtin_popcountll(set[code / 64] & ((1ULL << code % 64) - 1));
  return FIRST_TEST_PLANE + 2 * index + below;
}

static void add_operand(step_builder *builder, size_t plane) {
  builder->program->operands[builder->operand_count++] = (uint32_t)(plane * builder->plane_bytes);
}

// Counts the faces that some code fails. It appends them too, if asked.
static uint32_t visit_faces(step_builder *builder, const model_dendrite *box, bool append) {
  uint32_t count = 0;
  for (size_t p = 0; p < box->pair_count; p++) {
    model_pair pair = builder->model->pairs[box->first_pair + p];
    code_range range = step_range(box, pair);
    bool lo = range.from > 0, hi = range.until < CODES;
    count += lo + hi;
    if (append && lo) add_operand(builder, test_plane(builder, pair.input, range.from, false));
    if (append && hi) add_operand(builder, test_plane(builder, pair.input, range.until, true));
  }
  return count;
}

static void add_vote(step_builder *builder, uint32_t first, uint32_t count) {
  const model_dendrite *boxes = &builder->model->dendrites[first];
  bool negative = boxes->weight < 0, alone = count == 1;
  uint8_t weight = (uint8_t)abs(boxes->weight);
  for (uint32_t i = 0; i < count; i++)
    builder->gates[builder->gate_count++] =
        (gate){first + i, visit_faces(builder, &boxes[i], false), false,
               boxes[i].inhibitory != (negative || !alone), alone ? weight : 0};
  if (!alone) builder->gates[builder->gate_count++] = (gate){first, count, true, !negative, weight};
}

static int64_t shape(const gate *of) {
  return (int64_t)of->is_union << 40 | (int64_t)of->operand_count << 1 | of->inverted;
}

static int compare_shapes(const void *a, const void *b) {
  return (shape(a) > shape(b)) - (shape(a) < shape(b));
}

static void lay_gates(step_builder *builder, step_batch *batch) {
  step_program *program = builder->program;
  qsort(builder->gates, builder->gate_count, sizeof *builder->gates, compare_shapes);
  for (size_t g = 0; g < builder->gate_count; g++) {
    const gate *next = &builder->gates[g];
    if (!g || compare_shapes(next - 1, next)) {
      program->groups[builder->group_count++] =
          (gate_group){0, next->operand_count, next->inverted};
      batch->group_count++;
    }
    program->groups[builder->group_count - 1].count++;
    if (next->is_union) {
      for (size_t i = 0; i < next->operand_count; i++)
        add_operand(builder, builder->box_planes[next->dendrite + i]);
    } else {
      builder->box_planes[next->dendrite] = (uint32_t)(program->first_gate_plane + g);
      visit_faces(builder, &builder->model->dendrites[next->dendrite], true);
    }
  }
}

static void finish_batch(step_builder *builder) {
  if (!builder->gate_count) return;
  step_batch *batch = &builder->program->batches[builder->batch_count++];
  lay_gates(builder, batch);
  for (int bit = 0; bit < WEIGHT_BITS; bit++) {
    size_t first = builder->operand_count;
    for (size_t g = 0; g < builder->gate_count; g++)
      if (builder->gates[g].weight >> bit & 1)
        add_operand(builder, builder->program->first_gate_plane + g);
    if ((builder->operand_count - first) % 2) add_operand(builder, FALSE_PLANE);
    batch->addend_counts[bit] = (uint32_t)(builder->operand_count - first);
  }
  builder->most_gates = MAX(builder->most_gates, builder->gate_count);
  builder->gate_count = 0;
}

static step_neuron lay_neuron(step_builder *builder, const model_neuron *neuron) {
  step_neuron laid = {.first_batch = (uint32_t)builder->batch_count,
                      .first_group = (uint32_t)builder->group_count,
                      .first_operand = (uint32_t)builder->operand_count};
  const model_dendrite *dendrites = builder->model->dendrites;
  uint32_t most_count = 0, end = neuron->first_dendrite + neuron->dendrite_count;
  for (uint32_t k = neuron->first_dendrite, next; k < end; k = next) {
    for (next = k + 1; next < end && dendrite_continues_step(&dendrites[next]);) next++;
    if (!dendrites[k].weight) continue;
    add_vote(builder, k, next - k);
    laid.constant += MIN(dendrites[k].weight, 0);
    most_count += (uint32_t)abs(dendrites[k].weight);
    if (builder->gate_count >= BATCH_BOXES) finish_batch(builder);
  }
  finish_batch(builder);
  laid.batch_count = (uint32_t)builder->batch_count - laid.first_batch;
  while (most_count >> laid.count_bits) laid.count_bits++;
  return laid;
}

// There is room for the worst case, but most of it is never touched.
static bool allocate(step_builder *builder) {
  const dendra_model *model = builder->model;
  step_program *program = builder->program;
  size_t inputs = model_input_count(model), boxes = model->dendrite_count - model->margin_count;
  size_t gates = 2 * boxes + 1, batches = gates / BATCH_BOXES + model->neuron_count;
  size_t faces = boxes ? 2 * model->pair_count : 0;
  return (program->first_thresholds = calloc(inputs + 1, sizeof *program->first_thresholds)) &&
         (program->thresholds = calloc(faces + 1, sizeof *program->thresholds)) &&
         (program->neurons = calloc(model->neuron_count, sizeof *program->neurons)) &&
         (program->batches = calloc(batches, sizeof *program->batches)) &&
         (program->groups = calloc(gates, sizeof *program->groups)) &&
         (program->operands = calloc(faces + boxes + WEIGHT_BITS * (model->step_count + batches),
                                     sizeof *program->operands)) &&
         (builder->tested = calloc(inputs, sizeof *builder->tested)) &&
         (builder->box_planes = calloc(model->dendrite_count + 1, sizeof *builder->box_planes)) &&
         (builder->gates = calloc(gates, sizeof *builder->gates));
}

dendra_status step_program_build(const dendra_model *model, simd_level level, step_program *out,
                                 dendra_error *err) {
  *out = (step_program){0};
  step_builder builder = {.model = model, .program = out, .plane_bytes = VECTOR_BYTES_AT(level)};
  bool allocated = allocate(&builder);
  if (allocated) {
    list_thresholds(&builder);
    for (size_t n = 0; n < model->neuron_count; n++)
      out->neurons[n] = lay_neuron(&builder, &model->neurons[n]);
    out->first_carry_plane = out->first_gate_plane + builder.most_gates;
    out->plane_count = out->first_carry_plane + builder.most_gates + 4;
  }
  free(builder.tested);
  free(builder.box_planes);
  free(builder.gates);
  return allocated ? DENDRA_OK : fail_memory(err);
}

void step_program_release(step_program *program) {
  void *arrays[] = {program->first_thresholds, program->thresholds, program->neurons,
                    program->batches,          program->groups,     program->operands};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}
