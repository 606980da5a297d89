// dendra eval: how well a model answers a labelled table.
#include <jansson.h>
#include <math.h>
#include <sys/param.h>

#include "cli.h"
#include "support/grow.h"
#include "tally.h"

enum { MOST_GRID_CLASSES = 40 };

static int as_json;
static const char *label;

static struct poptOption options[] = {
    {"label", 0, POPT_ARG_STRING, &label, 0, "the true class (default: as in training)", "COLUMN"},
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL},
    CLI_DEVICE_OPTIONS,
    POPT_TABLEEND};

typedef struct {
  const cli_job *job;
  tally counts;
  size_t by_name[DENDRA_MAX_CLASSES]; // the classes in the order of their names
  dendra_answer *answers;
  size_t room;
} evaluation;

static int compare_classes(const void *a, const void *b, void *model) {
  return strcmp(dendra_model_class_name(model, *(const size_t *)a),
                dendra_model_class_name(model, *(const size_t *)b));
}

typedef struct {
  const dendra_model *model;
  const char *name;
} class_key;

static int compare_key(const void *key, const void *class_index) {
  const class_key *wanted = key;
  return strcmp(wanted->name, dendra_model_class_name(wanted->model, *(const size_t *)class_index));
}

static size_t find_class(const evaluation *e, const char *name) {
  class_key key = {e->job->model, name};
  const size_t *found = bsearch(&key, e->by_name, e->counts.classes, sizeof *found, compare_key);
  return found ? *found : e->counts.classes;
}

static dendra_status count_batch(evaluation *e, const dendra_batch *batch, dendra_error *err) {
  if (!GROW(e->answers, e->room, batch->rows.count)) return fail_memory(err);
  TRY(dendra_classify(e->job->device, &batch->rows, e->answers, NULL, err));
  for (size_t row = 0; row < batch->rows.count; row++) {
    if (!batch->labels[row]) e->counts.unlabelled++;
    else TRY(tally_add(&e->counts, find_class(e, batch->labels[row]), e->answers[row], err));
  }
  return DENDRA_OK;
}

static dendra_status count_table(evaluation *e, dendra_error *err) {
  size_t classes = e->job->info.classes;
  TRY(tally_init(&e->counts, classes, err));
  for (size_t i = 0; i < classes; i++) e->by_name[i] = i;
  qsort_r(e->by_name, classes, sizeof *e->by_name, compare_classes, e->job->model);
  for (;;) {
    dendra_batch batch;
    TRY(dendra_reader_next(e->job->reader, &batch, err));
    if (!batch.rows.count) break;
    TRY(count_batch(e, &batch, err));
  }
  if (!e->counts.known && !e->counts.unknown)
    return fail(err, DENDRA_EFORMAT, "%s: no row has a label", e->job->data_path);
  if (e->counts.unlabelled) cli_note("rows skipped for having no label: %zu", e->counts.unlabelled);
  return DENDRA_OK;
}

// ---- Text ----

static void print_share(const char *title, size_t part, size_t whole) {
  if (!whole) return;
  printf("%-17s %6.2f%%  (%zu of %zu)\n", title, 100.0 * (double)part / (double)whole, part, whole);
}

// The place after the last class is `beyond`.
static cli_name class_title(const evaluation *e, size_t index, const char *beyond) {
  const char *name = dendra_model_class_name(e->job->model, index);
  return cli_printable(name ? name : beyond);
}

static int column_width(const evaluation *e, size_t answer) {
  int width = class_title(e, answer, "(rejected)").width;
  for (size_t truth = 0; truth <= e->counts.classes; truth++)
    width = MAX(width, snprintf(NULL, 0, "%zu", tally_count(&e->counts, truth, answer)));
  return width;
}

static void print_grid(const evaluation *e, size_t truths, int margin) {
  int widths[MOST_GRID_CLASSES + 1];
  printf("\nconfusion: a line for each label, a column for each answer\n%*s", margin, "");
  for (size_t answer = 0; answer <= e->counts.classes; answer++) {
    cli_name title = class_title(e, answer, "(rejected)");
    widths[answer] = column_width(e, answer) + 1;
    printf("%*s%s", widths[answer] - title.width, "", title.text);
  }
  for (size_t truth = 0; truth < truths; truth++) {
    cli_name title = class_title(e, truth, "(unknown)");
    printf("\n%s%*s", title.text, margin - title.width, "");
    for (size_t answer = 0; answer <= e->counts.classes; answer++)
      printf("%*zu", widths[answer], tally_count(&e->counts, truth, answer));
  }
  putchar('\n');
}

static void print_list(const evaluation *e, size_t truths, int margin) {
  puts("\nconfusion: a line for each label, with the answers that it got");
  for (size_t truth = 0; truth < truths; truth++) {
    cli_name title = class_title(e, truth, "(unknown)");
    printf("%s%*s", title.text, margin - title.width, "");
    for (size_t answer = 0; answer <= e->counts.classes; answer++) {
      size_t count = tally_count(&e->counts, truth, answer);
      if (count) printf("  %s: %zu", class_title(e, answer, "(rejected)").text, count);
    }
    putchar('\n');
  }
}

static void print_text(evaluation *e) {
  tally *t = &e->counts;
  printf("%-17s %zu\n", "rows", t->known + t->unknown);
  print_share("accuracy", t->correct, t->known);
  print_share("nearest accuracy", t->nearest_correct, t->known);
  print_share("rejected", t->rejected, t->known);
  if (t->unknown) printf("%-17s %zu\n", "unknown labels", t->unknown);
  print_share("false accepts", t->false_accepts, t->unknown);
  if (t->known && t->unknown) printf("%-17s %.4f\n", "AUROC", tally_auroc(t));

  size_t truths = t->classes + (t->unknown > 0);
  int margin = 0;
  for (size_t i = 0; i < truths; i++) margin = MAX(margin, class_title(e, i, "(unknown)").width);
  if (t->classes <= MOST_GRID_CLASSES) print_grid(e, truths, margin);
  else print_list(e, truths, margin);
}

// ---- JSON ----

static json_t *real_json(double value) { return isnan(value) ? json_null() : json_real(value); }

static json_t *share_json(size_t part, size_t whole) {
  return real_json(whole ? (double)part / (double)whole : NAN);
}

static json_t *answers_json(const evaluation *e, size_t truth) {
  json_t *answers = json_object();
  for (size_t answer = 0; answer <= e->counts.classes; answer++) {
    const char *name = dendra_model_class_name(e->job->model, answer);
    size_t count = tally_count(&e->counts, truth, answer);
    if (count) json_object_set_new(answers, name ? name : "", json_integer((json_int_t)count));
  }
  return answers;
}

static json_t *evaluation_json(evaluation *e) {
  tally *t = &e->counts;
  json_t *confusion = json_object();
  for (size_t truth = 0; truth < t->classes + (t->unknown > 0); truth++) {
    const char *name = dendra_model_class_name(e->job->model, truth);
    json_object_set_new(confusion, name ? name : "", answers_json(e, truth));
  }
  return json_pack("{sI sI so so sI so sI sI so so so}",                          //
                   "rows", (json_int_t)t->known + (json_int_t)t->unknown,         //
                   "unlabelled", (json_int_t)t->unlabelled,                       //
                   "accuracy", share_json(t->correct, t->known),                  //
                   "nearest_accuracy", share_json(t->nearest_correct, t->known),  //
                   "rejected", (json_int_t)t->rejected,                           //
                   "reject_rate", share_json(t->rejected, t->known),              //
                   "unknown", (json_int_t)t->unknown,                             //
                   "false_accepts", (json_int_t)t->false_accepts,                 //
                   "false_accept_rate", share_json(t->false_accepts, t->unknown), //
                   "auroc", real_json(tally_auroc(t)),                            //
                   "confusion", confusion);
}

static dendra_status evaluate(const cli_job *job, dendra_error *err) {
  evaluation e = {.job = job};
  dendra_status status = count_table(&e, err);
  if (status == DENDRA_OK && as_json) status = cli_print_json(evaluation_json(&e), err);
  else if (status == DENDRA_OK) print_text(&e);
  tally_free(&e.counts);
  free(e.answers);
  return status;
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  dendra_table_options table = {.label = label, .want_labels = true};
  return cli_run_job(operands, table, evaluate, err);
}

const cli_command eval_command = {.name = "eval",
                                  .usage = "MODEL.json DATA.csv [OPTION...]",
                                  .summary = "Measure accuracy and rejects on a labelled table",
                                  .least_operands = 2,
                                  .most_operands = 2,
                                  .options = options,
                                  .run = run};
