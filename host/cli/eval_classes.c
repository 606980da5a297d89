// How well a model of classes answers a labelled table.
#include <sys/param.h>

#include "eval.h"
#include "ranking.h"
#include "support/grow.h"
#include "tally.h"

enum { MOST_GRID_CLASSES = 40, NAMES_SHOWN = 5 };

typedef struct {
  const cli_job *job;
  dendra_smoother smoother;
  tally counts;
  ranking ranks;
  size_t by_name[DENDRA_MAX_CLASSES];  // the classes in the order of their names
  cli_name strangers[NAMES_SHOWN + 1]; // the first labels that are no class
  size_t stranger_count;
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

static void remember_stranger(evaluation *e, const char *label) {
  if (e->stranger_count > NAMES_SHOWN) return;
  cli_name name = cli_printable(label);
  for (size_t i = 0; i < e->stranger_count; i++)
    if (!strcmp(e->strangers[i].text, name.text)) return;
  e->strangers[e->stranger_count++] = name;
}

static dendra_status count_row(evaluation *e, const char *label, dendra_answer answer,
                               dendra_error *err) {
  size_t truth = find_class(e, label);
  if (truth == e->counts.classes) remember_stranger(e, label);
  tally_add(&e->counts, truth, answer);
  double familiarity;
  dendra_familiarities(e->job->model, &answer, 1, &familiarity);
  return ranking_add(&e->ranks, familiarity, truth < e->counts.classes, err);
}

static dendra_status count_batch(evaluation *e, const dendra_batch *batch, dendra_error *err) {
  if (!GROW(e->answers, e->room, batch->rows.count)) return fail_memory(err);
  TRY(dendra_classify(e->job->device, &batch->rows, e->answers, NULL, err));
  cli_smooth(&e->smoother, batch->starts, e->answers, batch->rows.count);
  for (size_t row = 0; row < batch->rows.count; row++) {
    if (!batch->labels[row]) e->counts.unlabelled++;
    else TRY(count_row(e, batch->labels[row], e->answers[row], err));
  }
  return DENDRA_OK;
}

static void list_name(char *list, size_t size, size_t index, const char *name) {
  size_t used = strlen(list);
  if (index == NAMES_SHOWN) snprintf(list + used, size - used, ", ...");
  else snprintf(list + used, size - used, "%s'%.60s'", index ? ", " : "", name);
}

// A label that is only spelt differently shows at once beside the classes.
static void note_strangers(const evaluation *e) {
  char labels[sizeof(dendra_error)] = "", classes[sizeof labels] = "";
  for (size_t i = 0; i < e->stranger_count; i++)
    list_name(labels, sizeof labels, i, e->strangers[i].text);
  for (size_t i = 0; i < MIN(e->counts.classes, NAMES_SHOWN + 1); i++)
    list_name(classes, sizeof classes, i, dendra_model_class_name(e->job->model, i));
  cli_note("labels that the model does not know: %s; its classes are %s", labels, classes);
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
  if (e->stranger_count) note_strangers(e);
  if (e->counts.unlabelled) cli_note("rows skipped for having no label: %zu", e->counts.unlabelled);
  return DENDRA_OK;
}

// ---- Text ----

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
  if (t->known && t->unknown) printf("%-17s %.4f\n", "AUROC", ranking_auroc(&e->ranks));

  size_t truths = t->classes + (t->unknown > 0);
  int margin = 0;
  for (size_t i = 0; i < truths; i++) margin = MAX(margin, class_title(e, i, "(unknown)").width);
  if (t->classes <= MOST_GRID_CLASSES) print_grid(e, truths, margin);
  else print_list(e, truths, margin);
}

// ---- JSON ----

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
                   "auroc", real_json(ranking_auroc(&e->ranks)),                  //
                   "confusion", confusion);
}

dendra_status eval_classes(const cli_job *job, dendra_smoother smoother, bool as_json,
                           dendra_error *err) {
  evaluation e = {.job = job, .smoother = smoother};
  dendra_status status = count_table(&e, err);
  if (status == DENDRA_OK && as_json) status = cli_print_json(evaluation_json(&e), err);
  else if (status == DENDRA_OK) print_text(&e);
  tally_free(&e.counts);
  free(e.ranks.rows);
  free(e.answers);
  return status;
}
