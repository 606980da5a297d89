// Picks the kernel for each piece of a job.
#include "device/cpu/program.h"

#include <stdlib.h>
#include <sys/param.h>

#include "device/cpu/row.h"
#include "device/cpu/sieve.h"
#include "device/cpu/tile.h"
#include "device/cpu/tree_simd.h"
#include "model/encoder.h"
#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"

// Where each part starts in a worker's room, after the tile's lines.
typedef struct {
  size_t refused, planes, sieve, row, scores, trees, unusual, end;
} room_plan;

struct cpu_program {
  const dendra_model *model;
  simd_level level;
  encoder *coder;
  sieve sieve;
  tile_program tiles;
  row_program lone;
  tree_program lone_trees;
  size_t fewest_for_tile, task_rows;
  room_plan plan;
  uint8_t *rooms, *aligned_rooms;
};

// Rough costs in processor cycles. They only choose among ways that give the same bits.
typedef struct {
  double feature, margin_pair, step_pair, node, probe, neuron;
} costs;
static const costs lone_row = {.feature = 10, .node = 3, .probe = 2.5, .neuron = 15};
static const costs least_tile = {150, .margin_pair = 1.7, .step_pair = 2, .node = 30, .neuron = 80};
static const costs full_tile = {600, .margin_pair = 8, .step_pair = 2, .node = 250, .neuron = 300};
static const costs emulated_shuffles = {.probe = 35}; // on x86's baseline
static const double task_cycles = 400000;

static double cycles(const cpu_program *program, const costs *of) {
  const dendra_model *model = program->model;
  double total = of->feature * (double)model->feature_count + of->node * (double)model->node_count +
                 of->probe * (double)program->lone.probe_count +
                 of->neuron * (double)model->neuron_count;
  for (size_t k = 0; k < model->dendrite_count; k++)
    total += (model->dendrites[k].weight ? of->step_pair : of->margin_pair) *
             model->dendrites[k].pair_count;
  return total;
}

static room_plan plan_room(const cpu_program *program) {
  const dendra_model *model = program->model;
  size_t line = TILE_ROWS_AT(program->level);
  room_plan plan;
  plan.refused = (model_input_count(model) + program->tiles.margins.levelled.count) * line;
  plan.planes = plan.refused + line;
  plan.sieve = plan.planes + program->tiles.steps.plane_count * VECTOR_BYTES_AT(program->level);
  plan.row = plan.sieve + sieve_room(&program->sieve, program->level);
  plan.scores = plan.row + row_program_room(&program->lone, program->level);
  plan.trees = plan.scores + model->class_count * sizeof(int32_t);
  plan.unusual = plan.trees + tree_program_room(&program->lone_trees) * sizeof(int16_t);
  plan.end = roundup(plan.unusual + model->column_count * sizeof(bool), TILE_ALIGNMENT);
  return plan;
}

static dendra_status build(cpu_program *program, size_t threads, dendra_error *err) {
  const dendra_model *model = program->model;
  TRY(encoder_build(model, ENCODE_TO_SCORE, program->level, &program->coder, err));
  TRY(margin_program_build(model, program->level, &program->tiles.margins, err));
  TRY(step_program_build(model, program->level, &program->tiles.steps, err));
  TRY(sieve_build(model, &program->tiles.steps, program->coder, program->level, &program->sieve,
                  err));
  TRY(row_program_build(model, program->level, &program->lone, err));
  TRY(tree_program_build(model, &program->lone_trees, err));
  double row_cycles = cycles(program, &lone_row);
  if (!shuffles_at(program->level)) row_cycles += cycles(program, &emulated_shuffles);
  program->fewest_for_tile = (size_t)(cycles(program, &least_tile) / row_cycles) + 1;
  program->task_rows =
      TILE_ROWS_AT(program->level) * (1 + (size_t)(task_cycles / cycles(program, &full_tile)));
  program->plan = plan_room(program);
  // With calloc, the room of a thread that never runs costs nothing.
  program->rooms = calloc(threads * program->plan.end + TILE_ALIGNMENT, 1);
  if (!program->rooms) return fail_memory(err);
  program->aligned_rooms = program->rooms + -(uintptr_t)program->rooms % TILE_ALIGNMENT;
  return DENDRA_OK;
}

dendra_status cpu_program_create(const dendra_model *model, simd_level level, unsigned threads,
                                 cpu_program **out, dendra_error *err) {
  cpu_program *program = calloc(1, sizeof *program);
  if (!program) return fail_memory(err);
  program->model = program->tiles.model = model;
  program->level = level;
  dendra_status status = build(program, threads, err);
  if (status) cpu_program_free(program);
  else *out = program;
  return status;
}

void cpu_program_free(cpu_program *program) {
  encoder_free(program->coder);
  margin_program_release(&program->tiles.margins);
  step_program_release(&program->tiles.steps);
  sieve_release(&program->sieve);
  row_program_release(&program->lone);
  tree_program_release(&program->lone_trees);
  free(program->rooms);
  free(program);
}

size_t cpu_program_task_rows(const cpu_program *program) { return program->task_rows; }

static void classify_row(const cpu_program *program, uint8_t *room, const backend_job *job,
                         size_t row) {
  const dendra_model *model = program->model;
  uint8_t *inputs = room + program->plan.row;
  int32_t *scores = job->scores ? job->scores + row * model->class_count
                                : (int32_t *)(room + program->plan.scores);
  bool admitted = encoder_row(program->coder, &job->rows, row, inputs);
  switch (model->engine) {
  case DENDRA_ENGINE_ARRAY:
    WIDE_AT(program->level, score_row)(&program->lone, inputs, scores);
    break;
  case DENDRA_ENGINE_TREE: {
    int16_t *values = (int16_t *)(room + program->plan.trees);
    SIMD_AT(program->level, score_tree_row)(&program->lone_trees, inputs, values, scores);
  }
  }
  job->answers[row] = reference_answer(model, scores);
  job->answers[row].accepted &= admitted;
}

static void classify_span(const cpu_program *program, uint8_t *room, const backend_job *job,
                          size_t first, size_t count) {
  if (count < program->fewest_for_tile) {
    for (size_t row = first; row < first + count; row++) classify_row(program, room, job, row);
    return;
  }
  int32_t *scores = job->scores ? job->scores + first * program->model->class_count : NULL;
  dendra_rows rows = rows_slice(&job->rows, first, count);
  const room_plan *plan = &program->plan;
  bool *unusual = sieve_takes(&program->sieve, &rows) ? (bool *)(room + plan->unusual) : NULL;
  tile in = {count, room, room + plan->refused, room + plan->planes, unusual};
  simd_level level = program->level;
  if (unusual)
    WIDE_AT(level, sift_rows)(&program->sieve, &rows, room + plan->sieve, in.planes, unusual);
  encoder_tile(program->coder, &rows, unusual, room, room + plan->refused);
  tile_strays strays;
  WIDE_AT(level, classify_tile)(&program->tiles, &in, job->answers + first, scores, &strays);
  for (size_t i = 0; i < strays.count; i++)
    classify_row(program, room, job, first + strays.rows[i]);
}

void cpu_program_run(const cpu_program *program, unsigned worker, const backend_job *job,
                     size_t first, size_t end) {
  uint8_t *room = program->aligned_rooms + worker * program->plan.end;
  for (size_t most = TILE_ROWS_AT(program->level); first < end; first += most)
    classify_span(program, room, job, first, MIN(most, end - first));
}
