// dendra predict: one line of CSV for each row, written as the rows arrive.
#include <stdlib.h>
#include <sys/param.h>

#include "lines.h"
#include "support/rows.h"

// The most that is answered at a time, which bounds the memory.
enum { STEP_SCORES = 1 << 20, STEP_EXPLANATIONS = 1 << 10 };

static int with_scores, with_memberships, with_explanations;

static struct poptOption options[] = {
    {"scores", 0, POPT_ARG_NONE, &with_scores, 0, "add every class's score", NULL},
    {"fuzzy", 0, POPT_ARG_NONE, &with_memberships, 0, "add every class's membership, 0 to 1", NULL},
    {"explain", 0, POPT_ARG_NONE, &with_explanations, 0, "add the reason for each answer", NULL},
    CLI_SMOOTH_OPTIONS,
    CLI_DEVICE_OPTIONS,
    POPT_TABLEEND};

typedef struct {
  const cli_job *job;
  line_writer *writer;
  answered_rows done;
  dendra_smoother smoother;
  size_t step, written; // rows
} prediction;

static line_detail chosen_detail(void) {
  if (with_scores) return DETAIL_SCORES;
  if (with_memberships) return DETAIL_MEMBERSHIPS;
  return with_explanations ? DETAIL_EXPLANATION : DETAIL_NONE;
}

static dendra_status find_memberships(prediction *p, dendra_error *err) {
  if (!with_memberships) return DENDRA_OK;
  return dendra_memberships(p->job->model, p->done.answers, p->done.scores, p->done.rows.count,
                            p->done.memberships, err);
}

static dendra_status prepare(prediction *p, dendra_error *err) {
  if (p->job->info.output == DENDRA_OUTPUT_NUMBER && (with_scores || with_memberships))
    cli_usage_error("%s needs classes, and this model predicts a number",
                    with_scores ? "--scores" : "--fuzzy");
  p->smoother = cli_smoother(p->job);
  if (p->smoother.span > 1 && chosen_detail() != DETAIL_NONE)
    cli_usage_error("--scores, --fuzzy and --explain describe one window, so not with --smooth");
  p->step = STEP_SCORES / MAX(p->job->info.classes, 1);
  if (with_explanations) p->step = MIN(p->step, STEP_EXPLANATIONS);
  p->done.answers = calloc(p->step, sizeof *p->done.answers);
  p->done.scores = calloc(STEP_SCORES, sizeof *p->done.scores);
  p->done.memberships = calloc(STEP_SCORES, sizeof *p->done.memberships);
  if (!p->done.answers || !p->done.scores || !p->done.memberships) return fail_memory(err);
  TRY(find_memberships(p, err)); // some models have none; find out before anything is written
  return lines_open(p->job, chosen_detail(), &p->writer, err);
}

// After a device fault, the rows that were answered are still written.
static dendra_status answer_rows(prediction *p, const dendra_rows *rows, dendra_error *err) {
  dendra_error fault;
  int32_t *scores = with_scores || with_memberships ? p->done.scores : NULL;
  dendra_status status = dendra_classify(p->job->device, rows, p->done.answers, scores, &fault);
  p->done.rows = rows_slice(rows, 0, dendra_device_answered(p->job->device));
  cli_smooth(&p->smoother, p->done.starts, p->done.answers, p->done.rows.count);
  TRY(find_memberships(p, err));
  TRY(lines_write(p->writer, &p->done, err));
  p->written += p->done.rows.count;
  if (status == DENDRA_OK) return status;
  return fail(err, status, "%s; %zu rows were answered and written", fault.message, p->written);
}

static dendra_status answer_table(prediction *p, dendra_error *err) {
  dendra_batch batch;
  TRY(dendra_reader_next(p->job->reader, &batch, err));
  lines_write_header(p->writer);
  while (batch.rows.count) {
    for (size_t first = 0; first < batch.rows.count; first += p->step) {
      dendra_rows rows = rows_slice(&batch.rows, first, MIN(p->step, batch.rows.count - first));
      if (batch.starts) {
        p->done.recordings = batch.recordings + first;
        p->done.starts = batch.starts + first;
      }
      TRY(answer_rows(p, &rows, err));
    }
    TRY(dendra_reader_next(p->job->reader, &batch, err));
  }
  return DENDRA_OK;
}

static dendra_status predict(const cli_job *job, dendra_error *err) {
  prediction p = {.job = job};
  dendra_status status = prepare(&p, err);
  if (status == DENDRA_OK) status = answer_table(&p, err);
  lines_close(p.writer);
  free(p.done.answers);
  free(p.done.scores);
  free(p.done.memberships);
  return status;
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  if (with_scores + with_memberships + with_explanations > 1)
    cli_usage_error("give only one of --scores, --fuzzy and --explain");
  return cli_run_job(operands, (dendra_table_options){0}, predict, err);
}

const cli_command predict_command = {.name = "predict",
                                     .usage = "MODEL.json DATA.csv [OPTION...]",
                                     .summary = "Answer each row of a table, as CSV",
                                     .least_operands = 2,
                                     .most_operands = 2,
                                     .options = options,
                                     .run = run};
