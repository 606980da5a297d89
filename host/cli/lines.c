#include "lines.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/parallel.h"

enum { MOST_PARTS = 8, KEPT_NUMBERS = 1 << 13 };
// Rough costs in nanoseconds, which only decide how many threads start.
enum { INTEGER_COST = 10, MEMBERSHIP_COST = 30, EXPLANATION_COST = 5000, THREAD_COST = 100000 };

typedef struct {
  char *text;
  size_t size;
} memory_text;

// A model has few distinct memberships or estimates, and printf is slow, so the text of each is
// kept.
typedef struct {
  double value;
  char text[sizeof ",-1.23456789012345e-100"];
} printed_number;

// One thread's share of a batch.
typedef struct {
  FILE *out; // writes to `lines`
  memory_text lines;
  printed_number *printed; // by membership, or by an estimate's score
  dendra_status status;
  dendra_error why;
} part;

struct line_writer {
  const cli_job *job;
  line_detail detail;
  dendra_monitor monitor;
  memory_text *classes; // each as a CSV cell
  const answered_rows *batch;
  part parts[MOST_PARTS];
  size_t part_count;
};

// ---- One line ----

static void write_text(FILE *out, const char *text) {
  while (*text) putc_unlocked(*text++, out);
}

// printf would take longer than classifying the row.
static void write_score(FILE *out, int32_t score) {
  char digits[sizeof "2147483648"];
  size_t count = 0;
  for (uint32_t rest = llabs(score); rest || !count; rest /= 10) digits[count++] = '0' + rest % 10;
  putc_unlocked(',', out);
  if (score < 0) putc_unlocked('-', out);
  while (count) putc_unlocked(digits[--count], out);
}

static void write_membership(part *p, double membership) {
  printed_number *kept = &p->printed[(size_t)(membership * (KEPT_NUMBERS - 1))];
  if (kept->value != membership || !*kept->text) {
    kept->value = membership;
    snprintf(kept->text, sizeof kept->text, ",%.6g", membership);
  }
  write_text(p->out, kept->text);
}

static dendra_status write_explanation(const line_writer *w, part *p, size_t row) {
  char *explanation;
  TRY(monitor_progress(&w->monitor, 0, &p->why));
  TRY(dendra_explain(w->job->model, &w->batch->rows, row, &explanation, &p->why));
  putc_unlocked(',', p->out);
  cli_write_cell(p->out, "", explanation);
  dendra_text_free(explanation);
  return DENDRA_OK;
}

static void write_class(const line_writer *w, FILE *out, dendra_answer answer) {
  if (answer.accepted) write_text(out, w->classes[answer.nearest].text);
  putc_unlocked(',', out);
  write_text(out, w->classes[answer.nearest].text);
  write_score(out, answer.score);
}

static void write_estimate(const line_writer *w, part *p, dendra_answer answer) {
  printed_number *kept = &p->printed[(uint32_t)answer.score % KEPT_NUMBERS];
  double estimate;
  dendra_estimates(w->job->model, &answer, 1, &estimate);
  if (kept->value != estimate || !*kept->text) {
    kept->value = estimate;
    snprintf(kept->text, sizeof kept->text, ",%.*g", DBL_DIG, estimate);
  }
  if (answer.accepted) write_text(p->out, kept->text + 1);
  write_text(p->out, kept->text);
}

static dendra_status write_line(const line_writer *w, part *p, size_t row) {
  FILE *out = p->out;
  if (w->job->info.window) {
    cli_write_cell(out, "", w->batch->recordings[row]);
    fprintf(out, ",%" PRIu64 ",", w->batch->starts[row]);
  }
  switch (w->job->info.output) {
  case DENDRA_OUTPUT_CLASS: write_class(w, out, w->batch->answers[row]); break;
  case DENDRA_OUTPUT_NUMBER: write_estimate(w, p, w->batch->answers[row]); break;
  }
  size_t first = row * w->job->info.classes, end = first + w->job->info.classes;
  if (w->detail == DETAIL_SCORES)
    for (size_t i = first; i < end; i++) write_score(out, w->batch->scores[i]);
  if (w->detail == DETAIL_MEMBERSHIPS)
    for (size_t i = first; i < end; i++) write_membership(p, w->batch->memberships[i]);
  if (w->detail == DETAIL_EXPLANATION) TRY(write_explanation(w, p, row));
  putc_unlocked('\n', out);
  return DENDRA_OK;
}

// ---- A batch ----

static bool write_part(void *context, unsigned worker, size_t index) {
  (void)worker;
  line_writer *w = context;
  part *p = &w->parts[index];
  size_t rows = w->batch->rows.count, end = rows * (index + 1) / w->part_count;
  rewind(p->out);
  p->status = DENDRA_OK;
  for (size_t row = rows * index / w->part_count; row < end && !p->status; row++)
    p->status = write_line(w, p, row);
  if (fflush(p->out) != 0 || ferror(p->out)) p->status = fail_memory(&p->why);
  return true;
}

static size_t line_cost(const line_writer *w) {
  size_t classes = w->job->info.classes;
  switch (w->detail) {
  case DETAIL_SCORES: return classes * INTEGER_COST;
  case DETAIL_MEMBERSHIPS: return classes * MEMBERSHIP_COST;
  case DETAIL_EXPLANATION: return EXPLANATION_COST;
  default: return 2 * (size_t)INTEGER_COST;
  }
}

dendra_status lines_write(line_writer *writer, const answered_rows *batch, dendra_error *err) {
  size_t worthwhile = howmany(batch->rows.count * line_cost(writer), THREAD_COST);
  writer->batch = batch;
  writer->part_count = MIN(worthwhile, MIN(writer->job->threads, MOST_PARTS));
  parallel_for(writer->job->threads, writer->part_count, write_part, writer);
  for (const part *p = writer->parts; p < writer->parts + writer->part_count; p++) {
    if (p->status) return fail(err, p->status, "%s", p->why.message);
    TRY(cli_write(p->lines.text, p->lines.size, err));
  }
  return DENDRA_OK;
}

void lines_write_header(const line_writer *writer) {
  bool by_class = writer->detail == DETAIL_SCORES || writer->detail == DETAIL_MEMBERSHIPS;
  if (writer->job->info.window) fputs("recording,start,", stdout);
  fputs(writer->job->info.output == DENDRA_OUTPUT_NUMBER ? "value,estimate" : "class,nearest,score",
        stdout);
  for (size_t i = 0; by_class && i < writer->job->info.classes; i++) {
    putchar(',');
    cli_write_cell(stdout, "score:", dendra_model_class_name(writer->job->model, i));
  }
  puts(writer->detail == DETAIL_EXPLANATION ? ",explanation" : "");
}

dendra_status lines_open(const cli_job *job, line_detail detail, line_writer **out,
                         dendra_error *err) {
  line_writer *w = *out = malloc(sizeof *w);
  if (!w) return fail_memory(err);
  *w = (line_writer){.job = job, .detail = detail, .monitor = cli_monitor(NULL)};
  w->classes = calloc(job->info.classes + 1, sizeof *w->classes);
  if (!w->classes) return fail_memory(err);
  for (size_t i = 0; i < job->info.classes; i++) {
    FILE *cell = open_memstream(&w->classes[i].text, &w->classes[i].size);
    if (!cell) return fail_memory(err);
    cli_write_cell(cell, "", dendra_model_class_name(job->model, i));
    if (fclose(cell) != 0) return fail_memory(err);
  }
  for (part *p = w->parts; p < w->parts + MOST_PARTS; p++) {
    p->out = open_memstream(&p->lines.text, &p->lines.size);
    if (!p->out) return fail_memory(err);
    if (detail != DETAIL_MEMBERSHIPS && job->info.output == DENDRA_OUTPUT_CLASS) continue;
    p->printed = calloc(KEPT_NUMBERS, sizeof *p->printed);
    if (!p->printed) return fail_memory(err);
  }
  return DENDRA_OK;
}

void lines_close(line_writer *writer) {
  if (!writer) return;
  for (part *p = writer->parts; p < writer->parts + MOST_PARTS && p->out; p++) {
    fclose(p->out);
    free(p->lines.text);
    free(p->printed);
  }
  for (size_t i = 0; writer->classes && i < writer->job->info.classes; i++)
    free(writer->classes[i].text);
  free(writer->classes);
  free(writer);
}
