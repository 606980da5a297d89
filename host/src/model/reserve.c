// Makes room in a model for classes that it has yet to learn.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/front.h"
#include "model/model.h"
#include "support/error.h"
#include "support/random.h"

dendra_status learning_check_kind(const dendra_model *model, dendra_error *err) {
  bool votes = model->output == DENDRA_OUTPUT_CLASS && model->class_count == model->neuron_count &&
               model->margin_count && !model_is_typed(model);
  for (const model_neuron *each = model->neurons; each < model->neurons + model->neuron_count;
       each++)
    votes &= each->soma == SOMA_VOTE && !each->inhibitory && !each->strict;
  if (votes) return DENDRA_OK;
  return fail(err, DENDRA_EINVAL,
              "only a classifier of margin votes can go on learning, and this %s model is none; "
              "train one with --spare 1",
              model->method);
}

dendra_status learning_check_ready(const dendra_model *model, dendra_error *err) {
  const model_learning *learning = &model->learning;
  TRY(learning_check_kind(model, err));
  if (learning->profile_count + learning->seat_count == model->neuron_count) return DENDRA_OK;
  return fail(err, DENDRA_EINVAL,
              "this model does not record where each of its classes lies; train it again");
}

// A dendrite begins at every fourth feature of a shuffled ring. So it reads none twice, and the
// dendrites' first pairs cover the features evenly. Saved models rely on this order.
void learning_deal_reads(seat_layout *layout) {
  uint32_t ring[SEAT_READS];
  size_t count = layout->read_count, start = count;
  for (uint32_t r = 0; r < count; r++) ring[r] = r;
  layout->width = (uint8_t)MIN(count, SEAT_WIDTH);
  random_source random = {0};
  uint8_t *place = layout->places;
  for (size_t k = 0; count && k < SEAT_DENDRITES; k++, start += SEAT_ALONE_WIDTH) {
    if (start >= count) random_shuffle(&random, ring, count), start = 0;
    for (size_t p = 0; p < layout->width; p++) *place++ = (uint8_t)ring[(start + p) % count];
  }
}

static bool has_seat_shape(const dendra_model *model, const model_neuron *neuron) {
  if (neuron->dendrite_count != SEAT_DENDRITES) return false;
  for (size_t k = 0; k < SEAT_DENDRITES; k++) {
    const model_dendrite *dendrite = &model->dendrites[neuron->first_dendrite + k];
    if (dendrite->weight || dendrite->pair_count != model->learning.layout.width) return false;
  }
  return true;
}

dendra_status learning_check(const dendra_model *model, dendra_error *err) {
  const model_learning *learning = &model->learning;
  bool fits = learning->seat_count <= model->neuron_count &&
              (learning->profiles || learning->seat_count + learning->spare == 0);
  for (size_t s = 1; fits && s <= learning->seat_count; s++)
    fits = has_seat_shape(model, &model->neurons[model->neuron_count - s]);
  return fits ? DENDRA_OK
              : fail(err, DENDRA_EFORMAT, "learning: its seats do not suit the neurons");
}

// In a window, a dead sensor shows by its strength. Its level may well be 0 or less.
static bool is_zero_when_dead(const dendra_model *model, size_t column) {
  if (!model->front) return true;
  const front_feature *feature = &model->front->features[column];
  return feature->pool == FRONT_STRENGTH && !feature->relative;
}

// Each grade doubles the distance from the far end of the span. To shun a dead sensor's zero, a
// bound above 0 halves instead.
static double graded_bound(const model_feature *feature, double bound, double far_end, int grade,
                           bool shuns_zero) {
  double distance = bound - far_end, moved = far_end + ldexp(distance, grade);
  if (shuns_zero && bound > 0) moved = ldexp(bound, -grade);
  moved = fmin(fmax(moved, -DBL_MAX), DBL_MAX);
  return feature->whole ? ceil(moved) : moved;
}

// Codes that the guard refuses all read as the stand-in, so telling them apart changes no answer.
static dendra_status grade_guard(dendra_model *model, size_t f, dendra_error *err) {
  model_feature *feature = &model->features[f];
  dendra_span span = model->features[feature->column].span;
  bool shuns_zero = is_zero_when_dead(model, feature->column);
  uint8_t *widest = model->learning.widest[f];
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
    kept[-grade] = fmin(graded_bound(feature, kept[0], span.high, grade, shuns_zero), kept[0]);
  for (int grade = 1; grade <= (int)above; grade++)
    kept[count - 1 + grade] = graded_bound(feature, kept[count - 1], span.low, grade, false);
  free(feature->cuts);
  feature->cuts = cuts;
  feature->cut_count += below + above;
  if (feature->missing_code == feature->first_code) feature->missing_code -= below;
  feature->first_code -= below;
  if (below) widest[0] = feature->first_code + 1;
  if (above) widest[1] = last + above - 1;
  return DENDRA_OK;
}

dendra_status learning_reserve(dendra_model *model, size_t spare, dendra_error *err) {
  model_learning *learning = &model->learning;
  TRY(learning_check_ready(model, err));
  if (spare > DENDRA_MAX_CLASSES - model->neuron_count)
    return fail(err, DENDRA_ELIMIT, "a model has at most %d classes, spare ones included",
                DENDRA_MAX_CLASSES);
  learning->spare = spare;
  if (learning->widest) return DENDRA_OK;
  if (!(learning->widest = calloc(model->feature_count, sizeof *learning->widest)))
    return fail_memory(err);
  for (size_t f = 0; f < model->feature_count; f++) TRY(grade_guard(model, f, err));
  return DENDRA_OK;
}
