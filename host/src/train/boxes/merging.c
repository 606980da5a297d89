#include "train/boxes/merging.h"

#include "support/error.h"
#include "train/boxes/one_epoch.h"

static dendra_status add_neuron(const char *name, uint32_t label, const box_set *boxes,
                                dendra_model *model, dendra_error *err) {
  size_t dendrites = model->dendrite_count;
  TRY(model_add_neuron(model, name, (model_neuron){0}, err));
  for (size_t i = 0; i < boxes->count; i++)
    if (boxes->labels[i] == label)
      TRY(one_epoch_add_box(model, boxes->shape, box_at(boxes, i), err));
  return model->dendrite_count > dendrites ? DENDRA_OK : one_epoch_add_silence(model, err);
}

static dendra_status check_size(const box_set *boxes, dendra_error *err) {
  if (boxes->count * boxes->shape.features <= DENDRA_MAX_PAIRS) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT,
              "merging needs %zu boxes of %zu features for this table, and a model has at most %d "
              "pairs; try elimination or vote",
              boxes->count, boxes->shape.features, DENDRA_MAX_PAIRS);
}

dendra_status train_merging(const dendra_table *table, const dendra_train_options *options,
                            dendra_model *model, dendra_error *err) {
  box_set rows, boxes = {0};
  box_tree cores = {0};
  dendra_status status = one_epoch_rows(table, options, model, &rows, err);
  if (status == DENDRA_OK) status = box_tree_create(&rows, &cores, err);
  box_set_free(&rows);
  if (status == DENDRA_OK) status = merge_boxes(&cores, options, err);
  if (status == DENDRA_OK) status = check_size(&cores.boxes, err);
  if (status == DENDRA_OK) status = grow_boxes(&cores, options, &boxes, err);
  box_tree_free(&cores);
  for (uint32_t c = 0; status == DENDRA_OK && c < table->class_count; c++)
    status = add_neuron(table->class_names[c], c, &boxes, model, err);
  box_set_free(&boxes);
  return status;
}
