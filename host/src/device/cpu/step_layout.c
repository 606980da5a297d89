// Compiles step votes into gates and adders. Boxes are sorted by size, since a branch that the
// processor does not foresee costs more than several boxes.
#include <stdlib.h>
#include <sys/param.h>

#include "device/cpu/steps.h"
#include "support/error.h"

enum { CODES = CODE_MAX + 1, SET_WORDS = CODES / 64 };

typedef struct {
  uint32_t first_face, face_count;
  uint32_t vote;  // its plane
  uint32_t place; // among its vote's boxes
} step_box;

typedef struct {
  uint32_t plane, size;
} step_vote;

typedef struct {
  const dendra_model *model;
  step_program *program;
  uint32_t plane_bytes;
  uint64_t (*tested)[SET_WORDS]; // by input: its thresholds
  uint32_t sum_count, group_count, operand_count, addend_count;

  step_batch *batch; // at hand, with its boxes and their faces
  step_box *boxes;
  uint32_t *faces;
  uint32_t box_count, face_count;

  step_vote votes[BATCH_VOTES]; // of the sum at hand
  uint32_t vote_count;
} step_builder;

static bool is_threshold(int code) { return code > 0 && code < CODES; }

static void list_thresholds(step_builder *builder) {
  const dendra_model *model = builder->model;
  for (const model_dendrite *box = model->dendrites, *end = box + model->dendrite_count; box < end;
       box++)
    for (size_t p = 0; box->weight && p < box->pair_count; p++) {
      model_pair pair = model->pairs[box->first_pair + p];
      code_run range = step_run(box, pair);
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
  builder->program->middle_plane = FIRST_TEST_PLANE + 2 * count + BATCH_VOTES;
  builder->program->first_carry_plane = builder->program->middle_plane + BATCH_VOTES;
  builder->program->plane_count = builder->program->first_carry_plane + BATCH_VOTES + 4;
}

// The plane of the rows that reach this code.
static uint32_t test_plane(const step_builder *builder, size_t input, int code) {
  if (!is_threshold(code)) return code > 0 ? FALSE_PLANE : TRUE_PLANE;
  const uint64_t *set = builder->tested[input];
  uint32_t index = builder->program->first_thresholds[input];
  for (int word = 0; word < code / 64; word++) index += (uint32_t)__builtin_popcountll(set[word]);
  index += (uint32_t)__builtin_popcountll(set[code / 64] & ((1ULL << code % 64) - 1));
  return FIRST_TEST_PLANE + 2 * index;
}

static void add_face(step_builder *builder, uint32_t plane) {
  if (plane != TRUE_PLANE) builder->faces[builder->face_count++] = plane;
}

// An inhibitory dendrite fires where any face fails, so each face's opposite is a box.
static void add_dendrite(step_builder *builder, const model_dendrite *dendrite, uint32_t vote,
                         uint32_t first_box) {
  uint32_t first = builder->face_count;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = builder->model->pairs[dendrite->first_pair + p];
    code_run range = step_run(dendrite, pair);
    add_face(builder, test_plane(builder, pair.input, range.from));
    add_face(builder, test_plane(builder, pair.input, range.until) ^ 1);
  }
  uint32_t faces = builder->face_count - first;
  for (uint32_t i = 0; i < (dendrite->inhibitory ? faces : 1); i++, builder->box_count++) {
    if (dendrite->inhibitory) builder->faces[first + i] ^= 1;
    builder->boxes[builder->box_count] = (step_box){first + i, dendrite->inhibitory ? 1 : faces,
                                                    vote, builder->box_count - first_box};
  }
}

static void add_vote(step_builder *builder, const model_dendrite *dendrites, size_t count) {
  step_batch *batch = builder->batch;
  if (!batch->negatives && !batch->positives)
    builder->program->sums[builder->sum_count].starts = batch;
  uint32_t middle = (uint32_t)builder->program->middle_plane, first_box = builder->box_count;
  uint32_t plane =
      dendrites->weight < 0 ? middle - ++batch->negatives : middle + batch->positives++;
  builder->votes[builder->vote_count++] = (step_vote){plane, (uint32_t)abs(dendrites->weight)};
  for (size_t k = 0; k < count; k++) add_dendrite(builder, &dendrites[k], plane, first_box);
}

static void finish_sum(step_builder *builder) {
  if (!builder->vote_count) return;
  step_sum *sum = &builder->program->sums[builder->sum_count++];
  for (int bit = 0; bit < WEIGHT_BITS; bit++) {
    uint32_t *addends = builder->program->addends + builder->addend_count, count = 0;
    for (const step_vote *vote = builder->votes; vote < builder->votes + builder->vote_count;
         vote++)
      if (vote->size >> bit & 1) addends[count++] = vote->plane * builder->plane_bytes;
    if (count % 2) addends[count++] = FALSE_PLANE;
    builder->addend_count += sum->addend_counts[bit] = count;
  }
  builder->vote_count = 0;
}

static uint32_t padded_faces(const step_box *box) {
  return box->face_count > SHORT_FACES ? roundup(box->face_count, FACE_STEP) : box->face_count;
}

// The boxes of one vote are kept apart, or each would wait for the last one's store.
static int compare_boxes(const void *a, const void *b) {
  const step_box *first = a, *second = b;
  int by_size = (int)padded_faces(first) - (int)padded_faces(second);
  return by_size ? by_size : (int)first->place - (int)second->place;
}

static void finish_batch(step_builder *builder) {
  step_program *program = builder->program;
  step_batch *batch = builder->batch++;
  batch->first_group = builder->group_count;
  batch->first_operand = builder->operand_count;
  qsort(builder->boxes, builder->box_count, sizeof *builder->boxes, compare_boxes);
  for (const step_box *box = builder->boxes; box < builder->boxes + builder->box_count; box++) {
    uint32_t faces = padded_faces(box);
    if (box == builder->boxes || faces != padded_faces(box - 1))
      program->groups[builder->group_count++].face_count = faces;
    program->groups[builder->group_count - 1].count++;
    program->operands[builder->operand_count++] = box->vote * builder->plane_bytes;
    for (uint32_t i = 0; i < faces; i++)
      program->operands[builder->operand_count++] =
          builder->faces[box->first_face + MIN(i, box->face_count - 1)] * builder->plane_bytes;
  }
  batch->group_count = builder->group_count - batch->first_group;
  builder->box_count = builder->face_count = 0;
}

static step_neuron lay_neuron(step_builder *builder, const model_neuron *neuron) {
  step_neuron laid = {.first_sum = builder->sum_count, .first_addend = builder->addend_count};
  const model_dendrite *dendrites = builder->model->dendrites;
  uint32_t end = neuron->first_dendrite + neuron->dendrite_count;
  for (uint32_t k = neuron->first_dendrite, next; k < end; k = next) {
    for (next = k + 1; next < end && dendrite_continues_step(&dendrites[next]);) next++;
    if (!dendrites[k].weight) continue;
    add_vote(builder, &dendrites[k], next - k);
    laid.constant += MIN(dendrites[k].weight, 0);
    laid.most_count += (uint32_t)abs(dendrites[k].weight);
    if (builder->batch->negatives + builder->batch->positives < BATCH_VOTES) continue;
    finish_sum(builder);
    finish_batch(builder);
  }
  finish_sum(builder);
  if (neuron->hidden) finish_batch(builder); // later boxes may read it
  laid.sum_count = builder->sum_count - laid.first_sum;
  return laid;
}

static step_race plan_race(const dendra_model *model, const step_neuron *laid) {
  if (model->output != DENDRA_OUTPUT_CLASS || model->margin_count) return (step_race){0};
  int32_t least = INT32_MAX, most = INT32_MIN;
  for (size_t n = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    if (neuron->soma != SOMA_VOTE || neuron->hidden || neuron->inhibitory ||
        neuron->strict != model->neurons->strict)
      return (step_race){0};
    int32_t start = laid[n].constant - neuron->threshold;
    least = MIN(least, start);
    most = MAX(most, start + (int32_t)laid[n].most_count);
  }
  return (step_race){true, least, (uint32_t)(most - least)};
}

// There is room for the worst case, but most of it is never touched.
static bool allocate(step_builder *builder) {
  const dendra_model *model = builder->model;
  step_program *program = builder->program;
  size_t inputs = model_input_count(model), votes = model->step_count;
  size_t faces = votes ? 2 * model->pair_count + 1 : 1;
  size_t boxes = faces + model->dendrite_count - model->margin_count;
  size_t sums = votes / BATCH_VOTES + model->neuron_count + 1;
  return (program->first_thresholds = calloc(inputs + 1, sizeof *program->first_thresholds)) &&
         (program->thresholds = calloc(faces, sizeof *program->thresholds)) &&
         (program->neurons = calloc(model->neuron_count, sizeof *program->neurons)) &&
         (program->sums = calloc(sums, sizeof *program->sums)) &&
         (program->batches = builder->batch = calloc(sums, sizeof *program->batches)) &&
         (program->groups = calloc(boxes, sizeof *program->groups)) &&
         (program->operands = calloc(2 * boxes, sizeof *program->operands)) &&
         (program->addends = calloc(WEIGHT_BITS * (votes + sums), sizeof *program->addends)) &&
         (builder->tested = calloc(inputs, sizeof *builder->tested)) &&
         (builder->boxes = calloc(boxes, sizeof *builder->boxes)) &&
         (builder->faces = calloc(faces, sizeof *builder->faces));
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
    finish_batch(&builder);
    out->race = plan_race(model, out->neurons);
  }
  free(builder.tested);
  free(builder.boxes);
  free(builder.faces);
  return allocated ? DENDRA_OK : fail_memory(err);
}

void step_program_release(step_program *program) {
  void *arrays[] = {
      program->first_thresholds, program->thresholds, program->neurons,  program->sums,
      program->batches,          program->groups,     program->operands, program->addends};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}
