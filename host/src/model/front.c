#include "model/front.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "model/model.h"
#include "support/error.h"

const char *const front_filter_names[FRONT_FILTERS] = {
    "level",  "slope",  "curve",  "jerk",   "wave",   "step",  "together",
    "apart",  "band4",  "band5",  "band6",  "band7",  "band8", "band9",
    "band10", "band11", "band12", "band13", "band14", "band15"};
const char *const front_pool_names[FRONT_POOLS] = {"total",     "strength",  "lowest", "highest",
                                                   "negatives", "crossings", "zeros"};

dendra_status front_create(size_t channel_count, size_t feature_count, model_front **out,
                           dendra_error *err) {
  model_front *front = *out = calloc(1, sizeof *front);
  if (!front) return fail_memory(err);
  front->channels = calloc(channel_count + 1, sizeof *front->channels);
  front->features = calloc(feature_count + 1, sizeof *front->features);
  if (!front->channels || !front->features) {
    front_free(front);
    *out = NULL;
    return fail_memory(err);
  }
  front->channel_count = channel_count;
  front->feature_count = feature_count;
  for (size_t c = 0; c < channel_count; c++)
    front->channels[c] = (front_channel){.scale = 1, .span = {1, 0}};
  return DENDRA_OK;
}

void front_free(model_front *front) {
  if (!front) return;
  for (size_t c = 0; c < front->channel_count; c++) free(front->channels[c].name);
  free(front->channels);
  free(front->features);
  free(front);
}

const char *dendra_model_channel_name(const dendra_model *model, size_t channel) {
  const model_front *front = model->front;
  return front && channel < front->channel_count ? front->channels[channel].name : NULL;
}

static const char *channel_fault(const model_front *front, size_t c) {
  const front_channel *channel = &front->channels[c];
  if (!channel->name || !*channel->name ||
      u8_check((const uint8_t *)channel->name, strlen(channel->name)))
    return "it needs a name in UTF-8";
  for (size_t earlier = 0; earlier < c; earlier++)
    if (!strcmp(front->channels[earlier].name, channel->name)) return "its name stands twice";
  if (!(isfinite(channel->scale) && channel->scale > 0 && isfinite(channel->offset)))
    return "its scale or offset is out of range";
  return NULL;
}

static const char *feature_fault(const model_front *front, const front_feature *feature) {
  if (feature->filter >= FRONT_FILTERS || feature->pool >= FRONT_POOLS)
    return "its filter or pool is unknown";
  if (feature->channel >= front->channel_count || feature->other >= front->channel_count)
    return "its channel is absent";
  if (!feature->width || feature->width > front_most_width(feature) ||
      feature->shift > FRONT_SHIFT_MAX)
    return "its width or shift is out of range";
  if (feature->to > front->window || feature->from + front_span(feature) > feature->to)
    return "its filter does not fit its part of the window";
  if (feature->relative && feature == front->features) return "it is relative, but has no base";
  return NULL;
}

dendra_status front_check(const dendra_model *model, dendra_error *err) {
  const model_front *front = model->front;
  if (!front) return DENDRA_OK;
  if (!front->channel_count || front->channel_count > DENDRA_MAX_CHANNELS || !front->window ||
      front->window > DENDRA_MAX_WINDOW || !front->hop || front->hop > DENDRA_MAX_WINDOW)
    return fail(err, DENDRA_EFORMAT,
                "front: it needs 1 to %d channels, and a window and a hop from 1 to %d",
                DENDRA_MAX_CHANNELS, DENDRA_MAX_WINDOW);
  if (front->feature_count != model->column_count)
    return fail(err, DENDRA_EFORMAT, "front: it has %zu features, but the model has %zu",
                front->feature_count, model->column_count);
  for (size_t c = 0; c < front->channel_count; c++) {
    const char *fault = channel_fault(front, c);
    if (fault) return fail(err, DENDRA_EFORMAT, "front.channels[%zu]: %s", c, fault);
  }
  for (size_t f = 0; f < front->feature_count; f++) {
    const char *fault = feature_fault(front, &front->features[f]);
    if (fault) return fail(err, DENDRA_EFORMAT, "front.features[%zu]: %s", f, fault);
  }
  return DENDRA_OK;
}

static void write_subject(const model_front *front, const front_feature *feature, FILE *out) {
  const char *channel = front->channels[feature->channel].name;
  if (front_has_other(feature))
    fprintf(out, "the slope of %s %s %s", channel,
            feature->filter == FRONT_TOGETHER ? "plus" : "minus",
            front->channels[feature->other].name);
  else
    fprintf(out, "%s%s of %s", feature->filter < FRONT_BAND ? "the " : "",
            front_filter_names[feature->filter], channel);
}

char *front_feature_name(const model_front *front, const front_feature *feature) {
  char *name = NULL;
  size_t size;
  FILE *out = open_memstream(&name, &size);
  if (!out) return NULL;
  fprintf(out, "%s%s of ", feature->relative ? "relative " : "", front_pool_names[feature->pool]);
  write_subject(front, feature, out);
  fprintf(out, " (width %d", feature->width);
  if (feature->filter != FRONT_LEVEL) fprintf(out, ", lag %d", feature->lag);
  if (feature->from || feature->to < front->window)
    fprintf(out, ", samples %d to %d", feature->from, feature->to - 1);
  bool whole = fputs(")", out) >= 0 && !ferror(out);
  if (fclose(out) == 0 && whole) return name;
  free(name);
  return NULL;
}
