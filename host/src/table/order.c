// Classes go in the order of their names. A feature's categories go by the class that each favours,
// which makes words that mean the same class neighbours, so that one box can hold them.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "table/sheet.h"

typedef struct {
  char *word;
  size_t old_index;
  double rank, share; // sorted by these, then by the word
  size_t rows, best_run, run, run_class;
} ranked_word;

static int by_rank(const void *a, const void *b) {
  const ranked_word *first = a, *second = b;
  if (first->rank != second->rank) return first->rank < second->rank ? -1 : 1;
  if (first->share != second->share) return first->share < second->share ? -1 : 1;
  return strcmp(first->word, second->word);
}

typedef struct {
  ranked_word *ranked;
  size_t *new_index;
  size_t *rows_by_class;
} workspace;

static void list_words(workspace *w, const word_set *set) {
  for (size_t i = 0; i < set->count; i++)
    w->ranked[i] = (ranked_word){.word = set->words[i], .old_index = i};
}

// The set can no longer be searched afterwards.
static void sort_words(workspace *w, word_set *set) {
  qsort(w->ranked, set->count, sizeof *w->ranked, by_rank);
  for (size_t i = 0; i < set->count; i++) {
    set->words[i] = w->ranked[i].word;
    w->new_index[w->ranked[i].old_index] = i;
  }
}

// Labels that are numbers come first, by value.
static void order_classes(sheet *s, workspace *w) {
  list_words(w, &s->classes);
  for (ranked_word *c = w->ranked; c < w->ranked + s->classes.count; c++)
    if (cell_read(c->word, MARK_POINT, &c->rank) != CELL_NUMBER) c->rank = INFINITY;
  sort_words(w, &s->classes);
  for (size_t row = 0; row < s->row_count; row++) s->labels[row] = w->new_index[s->labels[row]];
}

static void group_rows(const sheet *s, workspace *w) {
  size_t next[DENDRA_MAX_CLASSES + 1] = {0};
  for (size_t row = 0; row < s->row_count; row++) next[s->labels[row] + 1]++;
  for (size_t i = 1; i < s->classes.count; i++) next[i] += next[i - 1];
  for (size_t row = 0; row < s->row_count; row++) w->rows_by_class[next[s->labels[row]]++] = row;
}

static void count_row(ranked_word *word, size_t class_index) {
  word->run = word->run_class == class_index ? word->run + 1 : 1;
  word->run_class = class_index;
  if (word->run > word->best_run) {
    word->best_run = word->run;
    word->rank = (double)class_index;
  }
  word->share = (double)word->best_run / (double)++word->rows;
}

static void order_categories(sheet *s, size_t column, workspace *w) {
  list_words(w, &s->columns[column].categories);
  for (size_t i = 0; i < s->row_count; i++) {
    size_t row = w->rows_by_class[i];
    double value = *sheet_value(s, row, column);
    if (!isnan(value)) count_row(&w->ranked[(size_t)value], s->labels[row]);
  }
  sort_words(w, &s->columns[column].categories);
  for (size_t row = 0; row < s->row_count; row++) {
    double *value = sheet_value(s, row, column);
    if (!isnan(*value)) *value = (double)w->new_index[(size_t)*value];
  }
}

dendra_status sheet_order_words(sheet *s, dendra_error *err) {
  size_t most = s->classes.count;
  for (size_t i = 0; i < s->column_count; i++)
    if (s->columns[i].categories.count > most) most = s->columns[i].categories.count;
  workspace w = {calloc(most, sizeof *w.ranked), calloc(most, sizeof *w.new_index),
                 calloc(s->row_count, sizeof *w.rows_by_class)};
  bool allocated = w.ranked && w.new_index && w.rows_by_class;
  if (allocated) {
    order_classes(s, &w);
    group_rows(s, &w);
    for (size_t i = 0; i < s->column_count; i++)
      if (s->columns[i].holds_words) order_categories(s, i, &w);
  }
  free(w.ranked);
  free(w.new_index);
  free(w.rows_by_class);
  return allocated ? DENDRA_OK : fail_memory(err);
}
