// What the paper's two trainers share: their start, from a table, and their end, in a model.
#pragma once

#include "train/boxes/box.h"
#include "train/train.h"

// Fits the model's codes and scales, and gives the table's distinct rows. Where rows of several
// classes share their codes, the commonest class takes the point.
dendra_status one_epoch_rows(const dendra_table *table, const dendra_train_options *options,
                             dendra_model *model, box_set *out, dendra_error *err);

// Writes the box that no dendrite may leave, which is what closes the surfaces.
void one_epoch_limits(const box_set *set, uint8_t *limits);

// Adds an excitatory dendrite to the last neuron, joined by max.
dendra_status one_epoch_add_box(dendra_model *model, box_shape shape, const uint8_t *box,
                                dendra_error *err);
// Keeps the last neuron, whose class has no row left, from ever firing.
dendra_status one_epoch_add_silence(dendra_model *model, dendra_error *err);
