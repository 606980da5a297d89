// dendra predict: one line of CSV for each row, written as the rows arrive.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli.h"
#include "support/rows.h"

enum { STEP_SCORES = 1 << 20, OUTPUT_BYTES = 1 << 16 };

static int with_scores, with_memberships, with_explanations;

static struct poptOption options[] = {
    {"scores", 0, POPT_ARG_NONE, &with_scores, 0, "add every class's score", NULL},
    {"fuzzy", 0, POPT_ARG_NONE, &with_memberships, 0, "add every class's membership, 0 to 1", NULL},
    {"explain", 0, POPT_ARG_NONE, &with_explanations, 0, "add the reason for each answer", NULL},
    CLI_DEVICE_OPTIONS,
    POPT_TABLEEND};

typedef struct {
  char *text;
  size_t size;
} csv_cell;

typedef struct {
  const cli_job *job;
  size_t step; // rows classified at a time, which bounds the memory
  size_t written;
  csv_cell *classes;
  dendra_answer *answers;
  int32_t *scores;
  double *memberships;
} prediction;

static dendra_status prepare(prediction *p, dendra_error *err) {
  size_t classes = p->job->info.classes;
  p->step = STEP_SCORES / classes;
  p->classes = calloc(classes, sizeof *p->classes);
  p->answers = calloc(p->step, sizeof *p->answers);
  p->scores = calloc(STEP_SCORES, sizeof *p->scores);
  p->memberships = calloc(STEP_SCORES, sizeof *p->memberships);
  if (!p->classes || !p->answers || !p->scores || !p->memberships) return fail_memory(err);
  for (size_t i = 0; i < classes; i++) {
    FILE *cell = open_memstream(&p->classes[i].text, &p->classes[i].size);
    if (!cell) return fail_memory(err);
    cli_write_cell(cell, "", dendra_model_class_name(p->job->model, i));
    if (fclose(cell) != 0) return fail_memory(err);
  }
  if (!with_memberships) return DENDRA_OK;
  // Some models have no memberships; find out before anything is written.
  return dendra_memberships(p->job->model, p->answers, p->scores, 0, p->memberships, err);
}

static void release(prediction *p) {
  for (size_t i = 0; p->classes && i < p->job->info.classes; i++) free(p->classes[i].text);
  free(p->classes);
  free(p->answers);
  free(p->scores);
  free(p->memberships);
}

static void write_header(const cli_job *job) {
  fputs("class,nearest,score", stdout);
  for (size_t i = 0; (with_scores || with_memberships) && i < job->info.classes; i++) {
    putchar(',');
    cli_write_cell(stdout, "score:", dendra_model_class_name(job->model, i));
  }
  puts(with_explanations ? ",explanation" : "");
}

static void write_class(const csv_cell *name) {
  for (size_t i = 0; i < name->size; i++) putchar_unlocked(name->text[i]);
}

// printf would take longer than classifying the row.
static void write_score(int32_t score) {
  char digits[sizeof "2147483648"];
  size_t count = 0;
  for (int64_t rest = llabs(score); rest || !count; rest /= 10) digits[count++] = '0' + rest % 10;
  putchar_unlocked(',');
  if (score < 0) putchar_unlocked('-');
  while (count) putchar_unlocked(digits[--count]);
}

static void write_membership(double membership) {
  if (membership == 0 || membership == 1) write_score((int32_t)membership);
  else printf(",%.6g", membership);
}

static dendra_status write_row(const prediction *p, const dendra_rows *rows, size_t row,
                               dendra_error *err) {
  char *explanation = NULL;
  if (with_explanations) TRY(dendra_explain(p->job->model, rows, row, &explanation, err));
  dendra_answer answer = p->answers[row];
  if (answer.accepted) write_class(&p->classes[answer.nearest]);
  putchar_unlocked(',');
  write_class(&p->classes[answer.nearest]);
  write_score(answer.score);
  size_t first = row * p->job->info.classes, end = first + p->job->info.classes;
  for (size_t i = first; with_scores && i < end; i++) write_score(p->scores[i]);
  for (size_t i = first; with_memberships && i < end; i++) write_membership(p->memberships[i]);
  if (explanation) {
    putchar(',');
    cli_write_cell(stdout, "", explanation);
    dendra_text_free(explanation);
  }
  putchar_unlocked('\n');
  return DENDRA_OK;
}

static dendra_status write_rows(prediction *p, const dendra_rows *rows, size_t count,
                                dendra_error *err) {
  dendra_monitor monitor = cli_monitor(NULL);
  if (with_memberships)
    TRY(dendra_memberships(p->job->model, p->answers, p->scores, count, p->memberships, err));
  for (size_t row = 0; row < count && !ferror_unlocked(stdout); row++) {
    TRY(monitor_progress(&monitor, 0, err));
    TRY(write_row(p, rows, row, err));
  }
  p->written += count;
  return cli_flush(err);
}

// After a device fault, the rows that were answered are still written.
static dendra_status answer_rows(prediction *p, const dendra_rows *rows, dendra_error *err) {
  dendra_error fault;
  int32_t *scores = with_scores || with_memberships ? p->scores : NULL;
  dendra_status status = dendra_classify(p->job->device, rows, p->answers, scores, &fault);
  TRY(write_rows(p, rows, dendra_device_answered(p->job->device), err));
  if (status == DENDRA_OK) return status;
  return fail(err, status, "%s; %zu rows were answered and written", fault.message, p->written);
}

static dendra_status answer_table(prediction *p, dendra_error *err) {
  dendra_batch batch;
  TRY(dendra_reader_next(p->job->reader, &batch, err));
  write_header(p->job);
  while (batch.rows.count) {
    for (size_t first = 0; first < batch.rows.count; first += p->step) {
      dendra_rows rows = rows_slice(&batch.rows, first, MIN(p->step, batch.rows.count - first));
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
  release(&p);
  return status;
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  if (with_scores + with_memberships + with_explanations > 1)
    cli_usage_error("give only one of --scores, --fuzzy and --explain");
  static char buffer[OUTPUT_BYTES];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  return cli_run_job(operands, (dendra_table_options){0}, predict, err);
}

const cli_command predict_command = {.name = "predict",
                                     .usage = "MODEL.json DATA.csv [OPTION...]",
                                     .summary = "Classify each row of a table, as CSV",
                                     .least_operands = 2,
                                     .most_operands = 2,
                                     .options = options,
                                     .run = run};
