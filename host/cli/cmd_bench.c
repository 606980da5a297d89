// dendra bench: how fast a device answers rows that are already in memory.
#include <jansson.h>
#include <math.h>
#include <sys/param.h>
#include <time.h>

#include "cli.h"
#include "support/grow.h"
#include "support/rows.h"

enum {
  MOST_VALUES = 1 << 24,     // a longer table is cut here
  REPEATED_ROWS = 1 << 17,   // a short one is repeated up to here, to keep every core busy,
  REPEATED_VALUES = 1 << 22, // unless it is wide
  SYNAPSES_A_PAIR = 2
};
// Rounds are short and many, so that some escape the other programs on the machine.
static const double round_seconds = 0.002, batch_seconds = 0.6, lone_row_seconds = 0.06;

static int as_json, from_codes;

static struct poptOption options[] = {
    {"codes", 0, POPT_ARG_NONE, &from_codes, 0, "start from 8-bit codes, not floats", NULL},
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL},
    CLI_DEVICE_OPTIONS,
    POPT_TABLEEND};

typedef struct {
  const cli_job *job;
  bool on_host; // simulators and boards are timed once: a second of theirs may take minutes
  float *values;
  size_t room;
  uint8_t *codes;
  dendra_answer *answers;
  dendra_stream *stream; // for a model of recordings, whose `rows` are then samples
  dendra_rows rows;
  double rows_per_second, samples_per_second, row_seconds;
  dendra_timing timing;
  bool simulated;
} benchmark;

static dendra_status read_floats(benchmark *b, size_t *size, dendra_error *err) {
  for (*size = 0; *size < MOST_VALUES;) {
    dendra_batch batch;
    TRY(dendra_reader_next(b->job->reader, &batch, err));
    dendra_rows rows = rows_slice(&batch.rows, 0, batch.rows.count);
    size_t added = rows.count * rows.columns;
    if (!added) break;
    if (!GROW(b->values, b->room, *size + added) || !b->values) return fail_memory(err);
    for (size_t row = 0; row < rows.count; row++)
      for (size_t column = 0; column < rows.columns; column++)
        b->values[(*size)++] = (float)rows_value(&rows, row, column);
  }
  return DENDRA_OK;
}

static bool runs_on(const cli_job *job, const char *kind) {
  return strncmp(job->device_name, kind, strlen(kind)) == 0;
}

static dendra_status encode_rows(benchmark *b, dendra_error *err) {
  size_t count = b->rows.count, columns = b->job->info.codes;
  if (!(b->codes = calloc(count, columns))) return fail_memory(err);
  TRY(dendra_encode(b->job->model, &b->rows, b->codes, err));
  b->rows = (dendra_rows){b->codes, DENDRA_CODES, count, columns, 0, 0};
  return DENDRA_OK;
}

static dendra_status load_rows(benchmark *b, dendra_error *err) {
  const dendra_model_info *info = &b->job->info;
  if (info->window && !from_codes) TRY(dendra_stream_open(b->job->model, &b->stream, err));
  size_t size, columns = b->stream ? info->channels : info->features;
  TRY(read_floats(b, &size, err));
  size_t count = size / columns;
  if (!size || !count) return fail(err, DENDRA_EFORMAT, "%s: no rows", b->job->data_path);
  if (b->stream && count < MAX(info->window, info->hop))
    return fail(err, DENDRA_EFORMAT, "%s: too few samples for a window", b->job->data_path);
  size_t copies = MAX(MIN(REPEATED_ROWS / count, REPEATED_VALUES / size), 1);
  if (!runs_on(b->job, "cpu")) copies = 1;
  b->answers = calloc(copies * count, sizeof *b->answers);
  if (!b->answers || !GROW(b->values, b->room, copies * size)) return fail_memory(err);
  for (size_t i = 1; i < copies; i++) memcpy(b->values + i * size, b->values, size * sizeof(float));
  b->rows = (dendra_rows){b->values, DENDRA_FLOATS, copies * count, columns, 0, 0};
  return from_codes ? encode_rows(b, err) : DENDRA_OK;
}

// Samples count as one endless recording.
static dendra_status answer(const benchmark *b, dendra_rows rows, dendra_error *err) {
  if (!b->stream) return dendra_classify(b->job->device, &rows, b->answers, NULL, err);
  for (size_t taken; rows.count; rows = rows_slice(&rows, taken, rows.count - taken)) {
    dendra_rows windows;
    TRY(dendra_stream_push(b->stream, &rows, &taken, &windows, err));
    TRY(dendra_classify(b->job->device, &windows, b->answers, NULL, err));
  }
  return DENDRA_OK;
}

// Under scripts/virtual-board, this clock gives simulated time.
static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC_RAW, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// Each call takes the next `size` rows.
static dendra_status time_calls(const benchmark *b, size_t size, size_t calls, double *seconds,
                                dendra_error *err) {
  double start = now();
  for (size_t call = 0, first = 0; call < calls; call++, first += size) {
    if (first + size > b->rows.count) first = 0;
    TRY(answer(b, rows_slice(&b->rows, first, size), err));
  }
  *seconds = now() - start;
  return DENDRA_OK;
}

// The time of one call in the fastest round, which other programs disturbed least.
static dendra_status time_call(const benchmark *b, size_t size, double patience, double *best,
                               dendra_error *err) {
  if (!b->on_host) return time_calls(b, size, 1, best, err);
  dendra_monitor monitor = cli_monitor(NULL);
  *best = INFINITY;
  double end = now() + patience;
  for (size_t calls = 1; isinf(*best) || now() < end;) {
    double seconds;
    TRY(monitor_progress(&monitor, 0, err));
    TRY(time_calls(b, size, calls, &seconds, err));
    if (seconds < round_seconds) calls *= 2;
    else *best = fmin(*best, seconds / (double)calls);
  }
  return DENDRA_OK;
}

static dendra_status measure(benchmark *b, dendra_error *err) {
  double seconds;
  TRY(load_rows(b, err));
  size_t first = b->stream ? b->job->info.window : 1, hop = b->stream ? b->job->info.hop : 1;
  TRY(time_calls(b, first, 1, &seconds, err)); // the first row also sends a board its weights
  TRY(time_call(b, hop, lone_row_seconds, &b->row_seconds, err));
  TRY(time_call(b, b->rows.count, batch_seconds, &seconds, err));
  b->samples_per_second = (double)b->rows.count / seconds;
  b->rows_per_second = b->samples_per_second / (double)hop;
  dendra_status status = dendra_device_timing(b->job->device, &b->timing, err);
  b->simulated = status == DENDRA_OK;
  return status == DENDRA_EINVAL ? DENDRA_OK : status;
}

static const char *input_name(const benchmark *b) {
  return from_codes ? "codes" : b->stream ? "samples" : "floats";
}

static double synapses_per_second(const benchmark *b) {
  return b->rows_per_second * SYNAPSES_A_PAIR * (double)b->job->info.pairs;
}

static double nodes_per_second(const benchmark *b) {
  return b->rows_per_second * (double)b->job->info.nodes;
}

static double engine_rows_per_second(const benchmark *b) {
  return b->timing.clock_hz / b->timing.cycles_per_row;
}

static void print_text(const benchmark *b) {
  printf("device          %s, from %s\n", cli_printable(b->job->device_name).text, input_name(b));
  printf("rows/s          %.0f%s\n", b->rows_per_second,
         b->simulated ? " (the simulator's own)" : "");
  if (b->stream) printf("samples/s       %.0f\n", b->samples_per_second);
  if (b->job->info.pairs) printf("synapses/s      %.4g G\n", synapses_per_second(b) / 1e9);
  if (b->job->info.nodes) printf("nodes/s         %.4g G\n", nodes_per_second(b) / 1e9);
  printf("one row alone   %.2f us\n", 1e6 * b->row_seconds);
  if (!b->simulated) return;
  printf("cycles per row  %.2f\n", b->timing.cycles_per_row);
  printf("latency cycles  %zu\n", (size_t)b->timing.latency_cycles);
  if (b->timing.clock_hz > 0)
    printf("engine rows/s   %.0f (simulated at %g MHz, before any limit of the link)\n",
           engine_rows_per_second(b), b->timing.clock_hz / 1e6);
}

static json_t *benchmark_json(const benchmark *b) {
  json_t *result = json_pack("{ss ss sI sf sf sf}",                         //
                             "device", b->job->device_name,                 //
                             "input", input_name(b),                        //
                             "rows", (json_int_t)b->rows.count,             //
                             "rows_per_second", b->rows_per_second,         //
                             "synapses_per_second", synapses_per_second(b), //
                             "row_seconds", b->row_seconds);
  if (b->stream)
    json_object_set_new(result, "samples_per_second", json_real(b->samples_per_second));
  if (b->job->info.nodes)
    json_object_set_new(result, "nodes_per_second", json_real(nodes_per_second(b)));
  if (b->simulated)
    json_object_update_new(result,
                           json_pack("{sf sI}", "cycles_per_row", b->timing.cycles_per_row,
                                     "latency_cycles", (json_int_t)b->timing.latency_cycles));
  if (b->simulated && b->timing.clock_hz > 0)
    json_object_update_new(result, json_pack("{sf sf}", "clock_hz", b->timing.clock_hz,
                                             "engine_rows_per_second", engine_rows_per_second(b)));
  return result;
}

static dendra_status bench(const cli_job *job, dendra_error *err) {
  benchmark b = {.job = job, .on_host = runs_on(job, "cpu") || runs_on(job, "ref")};
  dendra_status status = measure(&b, err);
  if (status == DENDRA_OK && as_json) status = cli_print_json(benchmark_json(&b), err);
  else if (status == DENDRA_OK) print_text(&b);
  dendra_stream_close(b.stream);
  free(b.values);
  free(b.codes);
  free(b.answers);
  return status;
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  return cli_run_job(operands, (dendra_table_options){.samples = !from_codes}, bench, err);
}

const cli_command bench_command = {.name = "bench",
                                   .usage = "MODEL.json DATA.csv [OPTION...]",
                                   .summary = "Measure a device's speed on a model and a table",
                                   .least_operands = 2,
                                   .most_operands = 2,
                                   .options = options,
                                   .run = run};
