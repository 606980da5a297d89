// Makes room in a model for classes that it has yet to learn.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/model.h"
#include "support/error.h"
#include "support/random.h"

enum {
  GUARD_GRADES = 7, // codes on each side that the guard refuses until an example needs them
  MOST_READ = 32,   // features, so that a seat reads each of them twice
  SEAT_WIDTH = SEAT_PAIRS / SEAT_DENDRITES
};

dendra_status learning_check_kind(const dendra_model *model, dendra_error *err) {
  bool votes = model->output == DENDRA_OUTPUT_CLASS && model->class_count == model->neuron_count &&
               model->margin_count && strcmp(model->method, "typed") != 0;
  for (const model_neuron *each = model->neurons; each < model->neurons + model->neuron_count;
       each++)
    votes &= each->soma == SOMA_VOTE && !each->inhibitory && !each->strict;
  if (votes) return DENDRA_OK;
  return fail(err, DENDRA_EINVAL,
              "only a classifier of margin votes can go on learning, and this %s model is none; "
              "train one with --spare 1",
              model->method);
}

static bool has_seat_shape(const dendra_model *model, const model_neuron *neuron) {
  const model_learning *learning = &model->learning;
  if (neuron->dendrite_count != SEAT_DENDRITES) return false;
  for (size_t k = 0; k < SEAT_DENDRITES; k++) {
    const model_dendrite *dendrite = &model->dendrites[neuron->first_dendrite + k];
    if (dendrite->weight || dendrite->pair_count * SEAT_DENDRITES != learning->read_count)
      return false;
  }
  return true;
}

dendra_status learning_check(const dendra_model *model, dendra_error *err) {
  const model_learning *learning = &model->learning;
  bool fits = learning->seat_count <= model->neuron_count &&
              learning->read_count % SEAT_DENDRITES == 0 &&
              (learning->read_count || learning->seat_count + learning->spare == 0);
  for (size_t s = 1; fits && s <= learning->seat_count; s++)
    fits = has_seat_shape(model, &model->neurons[model->neuron_count - s]);
  return fits ? DENDRA_OK
              : fail(err, DENDRA_EFORMAT, "learning: its seats do not suit the neurons");
}

// Each grade doubles the distance from the far end of the span. A bound above 0 halves instead, and
// so never reaches a dead sensor's reading.
static double graded_bound(const model_feature *feature, double bound, double far_end, int grade) {
  double distance = bound - far_end, moved = far_end + ldexp(distance, grade);
  if (distance < 0 && bound > 0) moved = ldexp(bound, -grade);
  moved = fmin(fmax(moved, -DBL_MAX), DBL_MAX);
  return feature->whole ? ceil(moved) : moved;
}

// Codes that the guard refuses all read as the stand-in, so telling them apart changes no answer.
static dendra_status grade_guard(model_feature *feature, dendra_span span, uint8_t *widest,
                                 dendra_error *err) {
  widest[0] = feature->lowest, widest[1] = feature->highest;
  if (feature->stand_in == NO_STAND_IN || feature->category_count || span.low > span.high ||
      !feature->cut_count)
    return DENDRA_OK;
  size_t count = feature->cut_count, last = feature->first_code + count;
  size_t below = feature->first_code < feature->lowest && feature->first_code >= GUARD_GRADES
                     ? GUARD_GRADES
                     : 0;
  size_t above = last > feature->highest && last + GUARD_GRADES <= CODE_MAX ? GUARD_GRADES : 0;
  double *cuts = calloc(below + count + above, sizeof *cuts), *kept = cuts + below;
  if (!cuts) return fail_memory(err);
  memcpy(kept, feature->cuts, count * sizeof *cuts);
  for (int grade = 1; grade <= (int)below; grade++)
    kept[-grade] = fmin(graded_bound(feature, kept[0], span.high, grade), kept[0]);
  for (int grade = 1; grade <= (int)above; grade++)
    kept[count - 1 + grade] = graded_bound(feature, kept[count - 1], span.low, grade);
  free(feature->cuts);
  feature->cuts = cuts;
  feature->cut_count += below + above;
  if (feature->missing_code == feature->first_code) feature->missing_code -= below;
  feature->first_code -= below;
  if (below) widest[0] = feature->first_code + 1;
  if (above) widest[1] = last + above - 1;
  return DENDRA_OK;
}

static int by_worth(const void *a, const void *b, void *context) {
  const dendra_model *model = context;
  uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
  double lead = model->features[first].importance - model->features[second].importance;
  return lead != 0 ? (lead < 0) - (lead > 0) : (first > second) - (first < second);
}

// A seat reads the most important features in shuffled turns, and no dendrite reads one twice.
static dendra_status choose_reads(dendra_model *model, dendra_error *err) {
  uint32_t *features = calloc(model->column_count, sizeof *features);
  if (!features) return fail_memory(err);
  size_t count = 0;
  for (uint32_t f = 0; f < model->column_count; f++)
    if (model->features[f].lowest < model->features[f].highest) features[count++] = f;
  qsort_r(features, count, sizeof *features, by_worth, model);
  count = MAX(MIN(count, MOST_READ), 1);
  size_t width = MIN(count, SEAT_WIDTH), next = count;
  random_source random = {0};
  model_learning *learning = &model->learning;
  for (size_t k = 0; k < SEAT_DENDRITES; k++) {
    if (next + width > count) random_shuffle(&random, features, count), next = 0;
    for (size_t p = 0; p < width; p++)
      learning->reads[learning->read_count++] = (uint16_t)features[next++];
  }
  free(features);
  return DENDRA_OK;
}

dendra_status learning_reserve(dendra_model *model, size_t spare, dendra_error *err) {
  model_learning *learning = &model->learning;
  TRY(learning_check_kind(model, err));
  if (spare > DENDRA_MAX_CLASSES - model->neuron_count)
    return fail(err, DENDRA_ELIMIT, "a model has at most %d classes, spare ones included",
                DENDRA_MAX_CLASSES);
  if (!learning->typical_score)
    return fail(
        err, DENDRA_EINVAL,
        "this model does not record the scores that a new class must match; train it again");
  learning->spare = spare;
  if (learning->widest) return DENDRA_OK;
  if (!(learning->widest = calloc(model->feature_count, sizeof *learning->widest)))
    return fail_memory(err);
  for (size_t f = 0; f < model->feature_count; f++) {
    model_feature *feature = &model->features[f];
    TRY(grade_guard(feature, model->features[feature->column].span, learning->widest[f], err));
  }
  return choose_reads(model, err);
}
