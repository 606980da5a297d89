#include "device/device.h"

#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/parallel.h"
#include "support/rows.h"

enum { DEFAULT_TIMEOUT_MS = 2000 };

static const struct {
  const char *name;
  backend_opener *open;
  bool takes_spec;
} kinds[] = {{"cpu", backend_open_cpu, true},
             {"ref", backend_open_ref, false},
             {"sim", backend_open_sim, true},
             {"ftdi", backend_open_ftdi, true}};

static dendra_status open_backend(dendra_device *device, const char *name, dendra_error *err) {
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    size_t length = strlen(kinds[i].name);
    if (strncmp(name, kinds[i].name, length) != 0) continue;
    const char *spec = name[length] == ':' && kinds[i].takes_spec ? name + length + 1 : NULL;
    if (spec || !name[length]) return kinds[i].open(spec, &device->options, &device->backend, err);
  }
  return fail(err, DENDRA_EINVAL,
              "unknown device \"%s\"; the devices are cpu, ref, sim, sim:BOARD, ftdi and ftdi:SPEC",
              name);
}

dendra_status dendra_device_open(const char *name, const dendra_device_options *options,
                                 dendra_device **out, dendra_error *err) {
  *out = NULL;
  dendra_device *device = calloc(1, sizeof *device);
  if (!device) return fail_memory(err);
  if (options) device->options = *options;
  device->options.threads = parallel_threads(device->options.threads);
  if (!device->options.timeout_ms) device->options.timeout_ms = DEFAULT_TIMEOUT_MS;
  dendra_status status = open_backend(device, name ? name : "cpu", err);
  if (status) free(device);
  else *out = device;
  return status;
}

dendra_status device_prepare(const dendra_device *device, const dendra_model *model,
                             prepared_model *out, dendra_error *err) {
  *out = (prepared_model){0};
  if (!model) return fail(err, DENDRA_EINVAL, "there is no model to load");
  TRY(device->backend->calls->prepare(device->backend, model, &out->program, err));
  out->model = model_retain(model);
  return DENDRA_OK;
}

static void release(const backend_calls *calls, prepared_model *prepared) {
  if (prepared->model) calls->release(prepared->program);
  dendra_model_free(prepared->model);
  *prepared = (prepared_model){0};
}

void device_discard(const dendra_device *device, prepared_model *prepared) {
  release(device->backend->calls, prepared);
}

dendra_status device_install(dendra_device *device, prepared_model *prepared, dendra_error *err) {
  dendra_status status = device->backend->calls->load(device->backend, prepared->program, err);
  device_discard(device, &device->current);
  device->current = *prepared;
  *prepared = (prepared_model){0};
  device->loaded = status == DENDRA_OK;
  return status;
}

dendra_status dendra_device_load(dendra_device *device, const dendra_model *model,
                                 dendra_error *err) {
  prepared_model prepared;
  TRY(device_prepare(device, model, &prepared, err));
  return device_install(device, &prepared, err);
}

void dendra_device_close(dendra_device *device) {
  if (!device) return;
  const backend_calls *calls = device->backend->calls;
  calls->close(device->backend);
  release(calls, &device->current);
  free(device);
}

dendra_status device_require_model(const dendra_device *device, dendra_error *err) {
  return device->loaded ? DENDRA_OK : fail(err, DENDRA_EINVAL, "the device holds no model");
}

dendra_status dendra_classify(dendra_device *device, const dendra_rows *rows,
                              dendra_answer *answers, int32_t *scores, dendra_error *err) {
  device->answered = 0;
  TRY(device_require_model(device, err));
  TRY(model_check_rows(device->current.model, rows, err));
  if (rows->count == 0) return DENDRA_OK;
  if (!answers) return fail(err, DENDRA_EINVAL, "there is no room for the answers");
  backend_job job = {rows_slice(rows, 0, rows->count), answers, scores, 0};
  dendra_status status = device->backend->calls->classify(device->backend, &job, err);
  device->answered = status ? job.answered : rows->count;
  return status;
}

size_t dendra_device_answered(const dendra_device *device) { return device->answered; }

dendra_status dendra_device_timing(dendra_device *device, dendra_timing *out, dendra_error *err) {
  TRY(device_require_model(device, err));
  if (!device->backend->calls->timing)
    return fail(err, DENDRA_EINVAL, "only a simulator counts clock cycles");
  return device->backend->calls->timing(device->backend, out, err);
}
