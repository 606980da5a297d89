// Copies a model in two steps, so that a caller can choose and change its neurons.
#include <stdlib.h>
#include <string.h>

#include "model/front.h"
#include "model/model.h"
#include "support/error.h"

// Both leave NULL as it is, and set *failed when memory runs out.
static void *copy_items(const void *items, size_t count, size_t size, bool *failed) {
  void *copy = items ? calloc(count + 1, size) : NULL;
  *failed |= items && !copy;
  return copy ? memcpy(copy, items, count * size) : NULL;
}

static char *copy_text(const char *text, bool *failed) {
  return copy_items(text, text ? strlen(text) : 0, 1, failed);
}

static model_feature copy_feature(model_feature feature, bool *failed) {
  feature.name = copy_text(feature.name, failed);
  feature.cuts = copy_items(feature.cuts, feature.cut_count, sizeof *feature.cuts, failed);
  feature.categories =
      copy_items(feature.categories, feature.category_count, sizeof(char *), failed);
  if (!feature.categories) feature.category_count = 0;
  for (size_t i = 0; i < feature.category_count; i++)
    feature.categories[i] = copy_text(feature.categories[i], failed);
  feature.categories_by_name = NULL;
  return feature;
}

static model_front *copy_front(const model_front *original, bool *failed) {
  model_front *front = copy_items(original, 1, sizeof *front, failed);
  if (!front) return NULL;
  front->features =
      copy_items(front->features, front->feature_count, sizeof *front->features, failed);
  front->channels =
      copy_items(front->channels, front->channel_count, sizeof *front->channels, failed);
  if (!front->channels) front->channel_count = 0;
  for (size_t c = 0; c < front->channel_count; c++)
    front->channels[c].name = copy_text(front->channels[c].name, failed);
  return front;
}

static dendra_status copy_parts(const dendra_model *from, dendra_model *to, dendra_error *err) {
  bool failed = false;
  for (size_t f = 0; f < from->feature_count; f++)
    to->features[f] = copy_feature(from->features[f], &failed);
  to->column_count = from->column_count;
  to->label = copy_text(from->label, &failed);
  to->front = copy_front(from->front, &failed);
  to->sequence = copy_items(from->sequence, from->sequence_length, sizeof *to->sequence, &failed);
  to->sequence_length = from->sequence_length;
  to->fuzzy_unit = from->fuzzy_unit;
  to->softmax_scale = from->softmax_scale;
  to->linear_probabilities = from->linear_probabilities;
  to->output = from->output;
  to->estimate_offset = from->estimate_offset;
  to->estimate_unit = from->estimate_unit;
  model_learning *learning = &to->learning;
  *learning = from->learning;
  learning->profiles =
      copy_items(learning->profiles, learning->profile_count, sizeof *learning->profiles, &failed);
  learning->widest =
      copy_items(learning->widest, from->feature_count, sizeof *learning->widest, &failed);
  learning->seats =
      copy_items(learning->seats, learning->seat_count, sizeof *learning->seats, &failed);
  return failed ? fail_memory(err) : origin_copy(&from->origin, &to->origin, err);
}

dendra_status model_copy_features(const dendra_model *from, dendra_model **out, dendra_error *err) {
  TRY(model_create(from->method, from->feature_count, out, err));
  return copy_parts(from, *out, err);
}

dendra_status model_copy_neuron(const dendra_model *from, model_neuron neuron, dendra_model *to,
                                dendra_error *err) {
  TRY(model_add_neuron(to, neuron.name, neuron, err));
  for (size_t i = 0; i < neuron.node_count; i++)
    TRY(model_add_node(to, from->nodes[neuron.first_node + i], err));
  for (size_t k = 0; k < neuron.dendrite_count; k++) {
    model_dendrite dendrite = from->dendrites[neuron.first_dendrite + k];
    TRY(model_add_dendrite(to, dendrite, err));
    for (size_t p = 0; p < dendrite.pair_count; p++)
      TRY(model_add_pair(to, from->pairs[dendrite.first_pair + p], err));
  }
  return DENDRA_OK;
}
