// Takes rows through a plan's passes, a batch at a time, and finishes the answers on the host.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "device/fpga/program.h"
#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"

// Large, since a plan of several passes sends all its weights again for each batch.
enum { BATCH_BYTES = 16 << 20 };

// The neuron, and the wide dendrites, that a row's next piece adds to.
typedef struct {
  soma_state soma;
  int8_t margins[ENGINE_OPEN_MARGINS];
  bool passed_guard;
} row_progress;

typedef struct {
  const fpga_program *program;
  engine_form form;
  size_t count;
  uint8_t *inputs;          // model_input_count a row
  uint8_t *sent, *received; // of one pass
  row_progress *progress;   // one a row
  int32_t *scores;          // class_count a row, in the totals form
  size_t classes_done;      // by the passes so far
} row_batch;

static void gather_rows(row_batch *batch, const engine_pass *pass) {
  size_t stride = model_input_count(batch->program->model);
  uint8_t *out = batch->sent;
  for (size_t row = 0; row < batch->count; row++)
    for (size_t i = 0; i < pass->row_size; i++)
      *out++ = batch->inputs[row * stride + pass->inputs[i]];
}

static void add_piece(const dendra_model *model, const engine_piece *piece, int32_t value,
                      row_progress *progress) {
  const model_neuron *neuron = &model->neurons[piece->neuron];
  if (piece->kind == PIECE_SUM) {
    progress->soma.total += value;
    return;
  }
  model_dendrite joint = model->dendrites[neuron->first_dendrite + piece->dendrite];
  if (piece->kind == PIECE_FOLD) {
    joint.inhibitory = false; // the engine applied the responses
  } else {
    int8_t *margin = &progress->margins[piece->dendrite % ENGINE_OPEN_MARGINS];
    value = MIN(value, *margin);
    *margin = (int8_t)(piece->kind == PIECE_MARGIN ? value : TAU_MAX);
    if (piece->kind == PIECE_MARGIN) return;
  }
  soma_join(&progress->soma, neuron->soma, &joint, value);
}

// Returns how many classes the pass ended.
static size_t absorb_row(row_batch *batch, const engine_pass *pass, size_t row) {
  const dendra_model *model = batch->program->model;
  const uint8_t *answer = batch->received + row * pass->modes[ENGINE_TOTALS].answer_size;
  uint8_t *inputs = batch->inputs + row * model_input_count(model);
  int32_t *first = batch->scores + row * model->class_count + batch->classes_done, *scores = first;
  row_progress *progress = &batch->progress[row];
  for (size_t p = 0; p < pass->piece_count; p++) {
    const engine_piece *piece = &pass->pieces[p];
    add_piece(model, piece, engine_read_piece(pass, answer, p), progress);
    if (!piece->ends_neuron) continue;
    scores = reference_output(model, piece->neuron, progress->soma.total, inputs, scores);
    progress->soma = (soma_state){0};
  }
  return (size_t)(scores - first);
}

// *answered counts the leading rows that came back, also after a failure.
static dendra_status run_pass(link_session *session, row_batch *batch, const engine_pass *pass,
                              size_t *answered, dendra_error *err) {
  *answered = 0;
  TRY(link_load(session, fpga_pass_program(pass, batch->form), err));
  gather_rows(batch, pass);
  link_job trip = {.rows = batch->sent,
                   .answers = batch->received,
                   .count = batch->count,
                   .row_size = pass->row_size,
                   .answer_size = pass->modes[batch->form].answer_size};
  dendra_status status = link_exchange(session, &trip, err);
  *answered = trip.answered;
  size_t ended = 0;
  if (batch->form == ENGINE_TOTALS)
    for (size_t row = 0; row < trip.answered; row++) ended = absorb_row(batch, pass, row);
  batch->classes_done += ended;
  return status;
}

static void deliver(const row_batch *batch, size_t count, backend_job *job) {
  const dendra_model *model = batch->program->model;
  const engine_pass *pass = batch->program->plan.passes;
  for (size_t row = 0; row < count; row++) {
    dendra_answer answer =
        batch->form == ENGINE_WINNER
            ? engine_read_winner(batch->received + row * pass->modes[batch->form].answer_size)
            : reference_answer(model, batch->scores + row * model->class_count);
    answer.accepted &= batch->progress[row].passed_guard;
    job->answers[job->answered + row] = answer;
  }
  if (job->scores)
    memcpy(job->scores + job->answered * model->class_count, batch->scores,
           count * model->class_count * sizeof *job->scores);
  job->answered += count;
}

// A class that the model lacks must never reach a caller, who will index with it.
static dendra_status check_winners(const row_batch *batch, size_t *count, dendra_error *err) {
  const dendra_model *model = batch->program->model;
  const engine_pass *pass = batch->program->plan.passes;
  size_t classes = model->output == DENDRA_OUTPUT_NUMBER ? 1 : model->class_count;
  for (size_t row = 0; row < *count; row++) {
    const uint8_t *answer = batch->received + row * pass->modes[ENGINE_WINNER].answer_size;
    if (engine_read_winner(answer).nearest < classes) continue;
    *count = row;
    return fail(err, DENDRA_EDEVICE, "the board answered with a class that the model lacks");
  }
  return DENDRA_OK;
}

static dendra_status run_batch(link_session *session, row_batch *batch, backend_job *job,
                               dendra_error *err) {
  const fpga_program *program = batch->program;
  dendra_rows rows = rows_slice(&job->rows, job->answered, batch->count);
  encoder_rows(program->encoder, &rows, batch->inputs, model_input_count(program->model));
  for (size_t row = 0; row < batch->count; row++) {
    row_progress *progress = &batch->progress[row];
    memset(progress->margins, TAU_MAX, sizeof progress->margins);
    // The guard comes first, as it puts stand-ins in place of the codes that it refuses.
    progress->passed_guard =
        reference_guard(program->model, batch->inputs + row * model_input_count(program->model));
  }
  batch->classes_done = 0;

  size_t answered, last = program->plan.pass_count - 1;
  for (size_t p = 0; p < last; p++)
    TRY(run_pass(session, batch, &program->plan.passes[p], &answered, err));
  dendra_status status = run_pass(session, batch, &program->plan.passes[last], &answered, err);
  if (batch->form == ENGINE_WINNER && check_winners(batch, &answered, err) != DENDRA_OK)
    status = DENDRA_EDEVICE;
  deliver(batch, answered, job);
  return status;
}

// Sets batch->count to the most rows that it has room for.
static dendra_status allocate_batch(row_batch *batch, size_t rows, dendra_error *err) {
  const dendra_model *model = batch->program->model;
  const engine_plan *plan = &batch->program->plan;
  size_t row_size = 1, answer_size = 1;
  for (size_t p = 0; p < plan->pass_count; p++) {
    row_size = MAX(row_size, plan->passes[p].row_size);
    answer_size = MAX(answer_size, plan->passes[p].modes[batch->form].answer_size);
  }
  size_t score_size = batch->form == ENGINE_TOTALS ? model->class_count * sizeof(int32_t) : 1;
  size_t row_cost =
      model_input_count(model) + row_size + answer_size + score_size + sizeof(row_progress);
  batch->count = MIN(rows, BATCH_BYTES / row_cost + 1);
  batch->inputs = calloc(batch->count, model_input_count(model));
  batch->sent = calloc(batch->count, row_size);
  batch->received = calloc(batch->count, answer_size);
  batch->progress = calloc(batch->count, sizeof *batch->progress);
  batch->scores = calloc(batch->count, score_size);
  if (batch->inputs && batch->sent && batch->received && batch->progress && batch->scores)
    return DENDRA_OK;
  return fail_memory(err);
}

dendra_status fpga_classify(link_session *session, const fpga_program *program, backend_job *job,
                            dendra_error *err) {
  row_batch batch = {.program = program,
                     .form = job->scores ? ENGINE_TOTALS : fpga_brief_form(program->plan.passes)};
  job->answered = 0;
  dendra_status status = allocate_batch(&batch, job->rows.count, err);
  while (status == DENDRA_OK && job->answered < job->rows.count) {
    batch.count = MIN(batch.count, job->rows.count - job->answered);
    status = run_batch(session, &batch, job, err);
  }
  free(batch.inputs);
  free(batch.sent);
  free(batch.received);
  free(batch.progress);
  free(batch.scores);
  return status;
}
