// What predict, eval and bench open before they start, and close whatever happens.
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "support/file.h"
#include "support/parallel.h"

static const char *device_name, *threads, *waveform;

struct poptOption cli_device_options[] = {
    {"device", 'd', POPT_ARG_STRING, &device_name, 0,
     "cpu (default), ref, sim, sim:BOARD, ftdi or ftdi:SPEC", "DEVICE"},
    {"threads", 0, POPT_ARG_STRING, &threads, 0, "threads to use (default: every core)", "N"},
    {"waveform", 0, POPT_ARG_STRING, &waveform, 0, "write a simulator's signals here", "FILE"},
    POPT_TABLEEND};

static file_draft draft; // of the waveform

// Bad usage ends the program from anywhere. A draft that was put in place is gone by then.
static void discard_waveform(void) { file_draft_end(&draft, DENDRA_EINVAL, NULL); }

static dendra_status begin_waveform(dendra_error *err) {
  TRY(file_draft_begin(waveform, &draft, err));
  atexit(discard_waveform);
  return DENDRA_OK;
}

static dendra_status open_job(cli_job *job, const char *model_path, const char *waveform_path,
                              const dendra_table_options *table, dendra_error *err) {
  dendra_device_options device = {
      .threads = table->threads, .waveform = waveform_path, .monitor = table->monitor};
  TRY(dendra_model_load(model_path, &job->model, err));
  job->info = dendra_model_get_info(job->model);
  dendra_status status = dendra_device_open(job->device_name, &device, &job->device, err);
  if (status == DENDRA_EINVAL) cli_usage_error("%s", err->message);
  TRY(status);
  TRY(dendra_reader_open(job->data_path, job->model, table, &job->reader, err));
  return dendra_device_load(job->device, job->model, err);
}

dendra_status cli_run_job(const char *const *operands, dendra_table_options table,
                          dendra_status (*work)(const cli_job *job, dendra_error *err),
                          dendra_error *err) {
  table.threads = parallel_threads(cli_integer("--threads", threads, 0, DENDRA_MAX_THREADS, 0));
  table.monitor = cli_monitor(NULL);
  cli_job job = {.data_path = operands[1],
                 .device_name = device_name ? device_name : "cpu",
                 .threads = table.threads};
  cli_check_distinct(waveform, operands[0]);
  cli_check_distinct(waveform, operands[1]);
  if (waveform && strncmp(job.device_name, "sim", strlen("sim")) != 0)
    cli_usage_error("--waveform needs --device sim");
  if (waveform) TRY(begin_waveform(err));
  dendra_status status = open_job(&job, operands[0], waveform ? draft.path : NULL, &table, err);
  if (status == DENDRA_OK) status = work(&job, err);
  dendra_device_close(job.device);
  dendra_reader_close(job.reader);
  dendra_model_free(job.model);
  return waveform ? file_draft_end(&draft, status, err) : status;
}
