// What each kind of device implements. A back end's own struct begins with this one.
#pragma once

#include "model/model.h"

// The rows are checked against the model, are not empty, and have their strides written out.
typedef struct {
  dendra_rows rows;
  dendra_answer *answers; // the guard included
  int32_t *scores;        // may be NULL
  size_t answered;        // leading rows done, kept up to date for when the job fails
} backend_job;

typedef struct backend backend;
typedef struct {
  // Turns a model, which outlives it, into a program. It changes nothing, and may run on one
  // thread while another classifies.
  dendra_status (*prepare)(const backend *self, const dendra_model *model, void **program,
                           dendra_error *err);
  void (*release)(void *program);
  // Makes the program the one that runs, until the next load. It is not released before that.
  dendra_status (*load)(backend *self, void *program, dendra_error *err);
  dendra_status (*classify)(backend *self, backend_job *job, dendra_error *err);
  dendra_status (*timing)(backend *self, dendra_timing *out, dendra_error *err); // may be NULL
  void (*close)(backend *self);
} backend_calls;

struct backend {
  const backend_calls *calls;
};

// spec is what follows the colon in the device's name, or NULL. The options, but not their strings,
// outlive the back end; threads and timeout_ms are never 0.
typedef dendra_status backend_opener(const char *spec, const dendra_device_options *options,
                                     backend **out, dendra_error *err);

backend_opener backend_open_ref, backend_open_cpu, backend_open_sim, backend_open_ftdi;
