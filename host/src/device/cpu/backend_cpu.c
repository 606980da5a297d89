// The cpu device: shares a batch among threads, and picks the kernel for each piece.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "device/backend.h"
#include "device/cpu/layout.h"
#include "model/encoder.h"
#include "model/reference.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/rows.h"

// Rough costs in processor cycles. They only choose among ways that give the same bits.
enum {
  TILE_CYCLES_A_PAIR = 9,
  TILE_CYCLES_A_NODE = 180,
  TILE_CYCLES_A_FEATURE = 1000,
  SHORT_TILE_CYCLES_A_NODE = 30, // trees skip the rows that a tile lacks
  ROW_CYCLES_A_STEP = 3,
  ROW_CYCLES_A_BLOCK = 45, // of nodes
  CYCLES_A_TASK = 400000   // repays the start of a thread
};

typedef struct {
  const dendra_model *model;
  encoder *coder;
  tile_program tiles;
  row_program lone;
  tree_program lone_trees;
  size_t fewest_for_tile, task_rows;
  // Each thread has its share of these.
  tile_codes *codes;
  int32_t *scores;
  int16_t *tree_room;
} cpu_program;

typedef struct {
  backend base;
  const dendra_device_options *options;
  cpu_program *program;
} cpu_backend;

static void release(void *opaque) {
  cpu_program *program = opaque;
  encoder_free(program->coder);
  tile_program_release(&program->tiles);
  row_program_release(&program->lone);
  tree_program_release(&program->lone_trees);
  free(program->tree_room);
  free(program->codes);
  free(program->scores);
  free(program);
}

static void weigh_costs(cpu_program *program) {
  const dendra_model *model = program->model;
  size_t pair_cycles = model->pair_count * TILE_CYCLES_A_PAIR;
  size_t short_tile_cycles = pair_cycles + model->node_count * SHORT_TILE_CYCLES_A_NODE;
  size_t row_cycles = program->lone.step_count * ROW_CYCLES_A_STEP +
                      program->lone_trees.block_count * ROW_CYCLES_A_BLOCK;
  program->fewest_for_tile = short_tile_cycles / (row_cycles + 1) + 2;
  if (model->step_count) program->fewest_for_tile = 2;
  size_t tile_cycles = pair_cycles + model->node_count * TILE_CYCLES_A_NODE +
                       model->feature_count * TILE_CYCLES_A_FEATURE;
  program->task_rows = TILE_ROWS * howmany(CYCLES_A_TASK, tile_cycles);
}

static dendra_status build(cpu_program *program, size_t threads, dendra_error *err) {
  const dendra_model *model = program->model;
  TRY(encoder_create(model, &program->coder, err));
  TRY(tile_program_build(model, &program->tiles, err));
  TRY(row_program_build(model, &program->lone, err));
  TRY(tree_program_build(model, &program->lone_trees, err));
  size_t code_bytes = threads * tile_lines(model) * sizeof *program->codes;
  program->codes = aligned_alloc(TILE_ALIGNMENT, code_bytes);
  program->scores = calloc(threads * model->class_count, sizeof *program->scores);
  program->tree_room =
      calloc(threads * tree_program_room(&program->lone_trees), sizeof *program->tree_room);
  if (!program->codes || !program->scores || !program->tree_room) return fail_memory(err);
  memset(program->codes, 0, code_bytes);
  weigh_costs(program);
  return DENDRA_OK;
}

static dendra_status prepare(const backend *self, const dendra_model *model, void **out,
                             dendra_error *err) {
  cpu_program *program = calloc(1, sizeof *program);
  if (!program) return fail_memory(err);
  program->model = model;
  dendra_status status = build(program, ((const cpu_backend *)self)->options->threads, err);
  if (status) release(program);
  else *out = program;
  return status;
}

static dendra_status load(backend *self, void *program, dendra_error *err) {
  (void)err;
  ((cpu_backend *)self)->program = program;
  return DENDRA_OK;
}

static void classify_row(const cpu_program *program, unsigned worker, const backend_job *job,
                         size_t row) {
  const dendra_model *model = program->model;
  uint8_t *inputs = (uint8_t *)(program->codes + worker * tile_lines(model));
  int32_t *scores = job->scores ? job->scores + row * model->class_count
                                : program->scores + worker * model->class_count;
  dendra_rows one = rows_slice(&job->rows, row, 1);
  encoder_rows(program->coder, &one, inputs, 0);
  int16_t *tree_room = program->tree_room + worker * tree_program_room(&program->lone_trees);
  bool admitted = reference_guard(model, inputs);
  if (model->step_count) reference_scores(model, inputs, scores);
  else if (model->engine == DENDRA_ENGINE_ARRAY)
    SIMD_PICK(score_row)(&program->lone, inputs, scores);
  else SIMD_PICK(score_tree_row)(&program->lone_trees, inputs, tree_room, scores);
  job->answers[row] = reference_answer(model, scores);
  job->answers[row].accepted &= admitted;
}

static void classify_span(const cpu_program *program, unsigned worker, const backend_job *job,
                          size_t first, size_t count) {
  if (count < program->fewest_for_tile) {
    for (size_t row = first; row < first + count; row++) classify_row(program, worker, job, row);
    return;
  }
  tile_codes *codes = program->codes + worker * tile_lines(program->model);
  int32_t *scores = job->scores ? job->scores + first * program->model->class_count : NULL;
  dendra_rows rows = rows_slice(&job->rows, first, count);
  tile_strays strays;
  encoder_tile(program->coder, &rows, codes);
  SIMD_PICK(classify_tile)(&program->tiles, codes, count, job->answers + first, scores, &strays);
  for (size_t i = 0; i < strays.count; i++)
    classify_row(program, worker, job, first + strays.rows[i]);
}

typedef struct {
  const cpu_backend *cpu;
  const backend_job *job;
  dendra_status status;
  dendra_error *err;
} shared_job;

static bool run_task(void *context, unsigned worker, size_t task) {
  shared_job *shared = context;
  const cpu_program *program = shared->cpu->program;
  size_t count = shared->job->rows.count, end = MIN((task + 1) * program->task_rows, count);
  for (size_t first = task * program->task_rows; first < end; first += TILE_ROWS)
    classify_span(program, worker, shared->job, first, MIN(TILE_ROWS, end - first));
  if (worker != 0 || end == count) return true;
  shared->status =
      monitor_progress(&shared->cpu->options->monitor, (double)end / (double)count, shared->err);
  return shared->status == DENDRA_OK;
}

static dendra_status classify(backend *self, backend_job *job, dendra_error *err) {
  shared_job shared = {(cpu_backend *)self, job, DENDRA_OK, err};
  size_t task_rows = shared.cpu->program->task_rows;
  size_t done = parallel_for(shared.cpu->options->threads, howmany(job->rows.count, task_rows),
                             run_task, &shared);
  job->answered = MIN(done * task_rows, job->rows.count);
  return shared.status;
}

static void close_cpu(backend *self) { free(self); }

dendra_status backend_open_cpu(const char *spec, const dendra_device_options *options,
                               backend **out, dendra_error *err) {
  static const backend_calls calls = {prepare, release, load, classify, NULL, close_cpu};
  (void)spec;
  cpu_backend *cpu = malloc(sizeof *cpu);
  if (!cpu) return fail_memory(err);
  *cpu = (cpu_backend){.base = {&calls}, .options = options};
  *out = &cpu->base;
  return DENDRA_OK;
}
