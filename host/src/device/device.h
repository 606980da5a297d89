// An open device, and loading in two steps, which the queue takes on different threads.
#pragma once

#include "device/backend.h"

// A model with a back end's program for it.
typedef struct {
  dendra_model *model;
  void *program;
} prepared_model;

struct dendra_device {
  dendra_device_options options;
  backend *backend;
  prepared_model current;
  bool loaded; // false also after a load that broke off
  size_t answered;
};

// Fails when the device refuses the model. Safe while another thread classifies.
dendra_status device_prepare(const dendra_device *device, const dendra_model *model,
                             prepared_model *out, dendra_error *err);
// Both take the prepared model over, and leave it empty.
dendra_status device_install(dendra_device *device, prepared_model *prepared, dendra_error *err);
void device_discard(const dendra_device *device, prepared_model *prepared);
// Fails unless a model is loaded.
dendra_status device_require_model(const dendra_device *device, dendra_error *err);
