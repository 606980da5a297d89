#include "train/guard.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/rows.h"
#include "support/text.h"
#include "train/guard/tails.h"
#include "train/guard/words.h"
#include "train/short_cut.h"

static const double GUARD_SHARE = 0.5;     // of the budget; the guard may always spend one row
static const double CONSTANT_SLACK = 1e-6; // relative: enough for a value that has been a float

typedef struct {
  column_tails tails[TOLERANCES];
  double floor;
  size_t count, gaps;
  size_t lone_words; // 0 once new words are accepted
} column_facts;

// The rules that all columns share, in the order in which they give way when they cost the same.
typedef enum { RULE_CONSTANT, RULE_GAP, RULE_FLOOR, RULE_TAILS, RULES } shared_rule;

typedef struct {
  const dendra_table *table;
  dendra_model *model;
  const dendra_monitor *monitor;
  column_facts *facts;
  size_t *class_rows;
  uint16_t *surprises; // by row: a bit for each rule, and for each tolerance, that it would break
  dendra_span departures; // of lone rows from columns that are otherwise constant
  bool recalls;
  size_t tolerance;
  bool waived[RULE_TAILS];
} survey;

// Marks the rows whose value lies outside the span, or, given no span, is a gap.
static void mark_rows(survey *self, size_t column, const dendra_span *span, size_t bit) {
  for (size_t row = 0; row < self->table->rows.count; row++) {
    double value = rows_value(&self->table->rows, row, column);
    if (span ? value < span->low || value > span->high : isnan(value))
      self->surprises[row] |= 1U << bit;
  }
}

static void survey_numbers(survey *self, const sorted_column *column, column_facts *facts) {
  const double *values = column->values;
  size_t count = column->count;
  tails_fit(column, self->class_rows, self->recalls, facts->tails);
  for (size_t t = 0; t < TOLERANCES; t++) {
    const dendra_span *foreseen = &facts->tails[t].foreseen;
    if (values[0] < foreseen->low || values[count - 1] > foreseen->high)
      mark_rows(self, column->index, foreseen, RULE_TAILS + t);
  }

  size_t first = 0, end = count;
  while (values[first] < facts->tails[TOLERANCES - 1].ordinary.low) first++;
  while (values[end - 1] > facts->tails[TOLERANCES - 1].ordinary.high) end--;
  facts->floor = tails_floor(values + first, end - first);
  dendra_span others = {tails_floor(values + first + 1, end - first - 1), INFINITY};
  if (values[first] < others.low) mark_rows(self, column->index, &others, RULE_FLOOR);

  if (count < 3 || values[0] == values[count - 1]) return;
  if (values[1] != values[count - 1] && values[0] != values[count - 2]) return;
  mark_rows(self, column->index, &(dendra_span){values[1], values[1]}, RULE_CONSTANT);
  self->departures.low = fmin(self->departures.low, values[0] - values[1]);
  self->departures.high = fmax(self->departures.high, values[count - 1] - values[1]);
}

static dendra_status survey_column(survey *self, const sorted_column *column, dendra_error *err) {
  column_facts *facts = &self->facts[column->index];
  model_feature *feature = &self->model->features[column->index];
  *facts = (column_facts){.count = column->count, .gaps = column->gaps};
  if (column->gaps == 1) mark_rows(self, column->index, NULL, RULE_GAP);
  if (!column->count) return DENDRA_OK;
  feature->whole = true;
  for (size_t i = 0; i < column->count; i++)
    feature->whole &= column->values[i] == floor(column->values[i]);
  feature->limits.typical = column->values[column->count / 2];
  if (!self->table->columns[column->index].category_count) {
    survey_numbers(self, column, facts);
    return DENDRA_OK;
  }
  facts->lone_words = words_seen_once(column);
  return words_most_neutral(column, &feature->limits.typical, err);
}

// A row that even the highest tolerance rejects is no ordinary row, and costs nothing.
static void count_surprises(const survey *self, size_t costs[RULES]) {
  for (size_t row = 0; row < self->table->rows.count; row++) {
    unsigned marks = self->surprises[row];
    if (!marks || marks >> (RULE_TAILS + TOLERANCES - 1)) continue;
    for (size_t rule = 0; rule < RULE_TAILS; rule++)
      costs[rule] += !self->waived[rule] && marks >> rule & 1;
    costs[RULE_TAILS] += marks >> (RULE_TAILS + self->tolerance) & 1;
  }
}

static void accept_new_words(survey *self, size_t column) {
  model_feature *feature = &self->model->features[column];
  feature->new_word = feature->limits.typical;
  self->facts[column].lone_words = 0;
}

// Returns how many rows the rules that remain would reject.
static size_t fit_budget(survey *self, size_t allowed) {
  for (;;) {
    size_t costs[RULES] = {0}, total = 0, rule = 0, column = 0;
    count_surprises(self, costs);
    for (size_t r = 0; r < RULES; r++) {
      total += costs[r];
      if (costs[r] > costs[rule]) rule = r;
    }
    for (size_t c = 0; c < self->table->rows.columns; c++) {
      if (self->facts[c].lone_words > allowed) accept_new_words(self, c);
      total += self->facts[c].lone_words;
      if (self->facts[c].lone_words > self->facts[column].lone_words) column = c;
    }
    if (total <= allowed) return total;
    if (self->facts[column].lone_words >= costs[rule]) accept_new_words(self, column);
    else if (rule == RULE_TAILS) self->tolerance++;
    else self->waived[rule] = true;
  }
}

static dendra_span constant_bounds(const survey *self, double value) {
  double slack = fmax(fabs(value) * CONSTANT_SLACK, FLT_MIN);
  dendra_span reach = self->waived[RULE_CONSTANT] ? self->departures : (dendra_span){0, 0};
  return (dendra_span){fmax(value - slack + 2 * reach.low, -DBL_MAX),
                       fmin(value + slack + 2 * reach.high, DBL_MAX)};
}

static dendra_span number_bounds(const survey *self, const column_facts *facts) {
  enum { REACH_PARTS = 25 }; // a bound may move by this part of its reach, to be short
  dendra_span span = facts->tails[self->tolerance].ordinary;
  dendra_span bounds = facts->tails[self->tolerance].bounds;
  if (span.low == span.high) {
    dendra_span near = constant_bounds(self, span.low);
    if (isfinite(bounds.low)) bounds.low = near.low;
    if (isfinite(bounds.high)) bounds.high = near.high;
  } else if (isfinite(bounds.low) && !self->waived[RULE_FLOOR]) {
    bounds.low = fmax(bounds.low, facts->floor);
  }
  return (dendra_span){short_cut(bounds.low, (span.low - bounds.low) / REACH_PARTS),
                       fmax(short_cut(bounds.high, (bounds.high - span.high) / REACH_PARTS),
                            nextafter(span.high, DBL_MAX))};
}

static void set_limits(survey *self, size_t column, bool guarded) {
  const column_facts *facts = &self->facts[column];
  model_feature *feature = &self->model->features[column];
  size_t words = self->table->columns[column].category_count;
  feature->limits.bounds = (dendra_span){-INFINITY, INFINITY};
  feature->limits.takes_gaps = !guarded || facts->gaps || self->waived[RULE_GAP];
  if (words) {
    feature->span = (dendra_span){0, (double)words - 1};
    if (guarded) feature->limits.bounds = (dendra_span){-0.5, (double)words - 0.5};
    else accept_new_words(self, column);
  } else if (facts->count) {
    feature->span = facts->tails[self->tolerance].ordinary;
    if (guarded) feature->limits.bounds = number_bounds(self, facts);
  }
}

void guard_note_strays(const dendra_table *table, const dendra_model *model,
                       const dendra_monitor *monitor) {
  size_t count = 0, first_row = 0, first_column = 0;
  for (size_t row = 0; row < table->rows.count; row++)
    for (size_t c = 0; c < table->rows.columns; c++) {
      double value = rows_value(&table->rows, row, c);
      dendra_span bounds = model->features[c].limits.bounds;
      if (!(value < bounds.low || (value >= bounds.high && isfinite(bounds.high)))) continue;
      if (!count++) first_row = row, first_column = c;
    }
  if (count)
    monitor_note(
        monitor,
        "%s in row %zu lies far from the other values of column '%.60s'; it is taken for a "
        "faulty reading, and such values are rejected (%zu in this table)",
        text_exact(rows_value(&table->rows, first_row, first_column)).text, first_row + 1,
        table->columns[first_column].name, count);
}

static dendra_status fit(survey *self, sorted_column *column, double *rate, dendra_error *err) {
  const dendra_table *table = self->table;
  for (size_t row = 0; table->labels && row < table->rows.count; row++)
    self->class_rows[table->labels[row]]++;
  for (size_t c = 0; c < table->rows.columns; c++) {
    column_load(column, c, (dendra_span){-INFINITY, INFINITY});
    TRY(survey_column(self, column, err));
    TRY(monitor_progress(self->monitor, 0, err));
  }
  bool guarded = *rate != DENDRA_REJECT_OFF;
  double rows = (double)table->rows.count;
  size_t allowed = *rate > 0 ? MAX((size_t)(GUARD_SHARE * *rate * rows), 1) : 0;
  size_t spent = table->rows.count < FEWEST_TO_JUDGE ? 0 : fit_budget(self, allowed);
  for (size_t c = 0; c < table->rows.columns; c++) set_limits(self, c, guarded);
  if (guarded) *rate -= fmin((double)spent / rows, GUARD_SHARE * *rate);
  return DENDRA_OK;
}

dendra_status guard_fit(const dendra_table *table, double *rate, bool recalls,
                        const dendra_monitor *monitor, dendra_model *model, dendra_error *err) {
  survey self = {.table = table,
                 .model = model,
                 .monitor = monitor,
                 .recalls = recalls,
                 .facts = calloc(table->rows.columns, sizeof *self.facts),
                 .class_rows = calloc(table->class_count + 1, sizeof *self.class_rows),
                 .surprises = calloc(table->rows.count, sizeof *self.surprises)};
  sorted_column column;
  dendra_status status = column_create(table, &column, err);
  if (!status)
    status = self.facts && self.class_rows && self.surprises ? fit(&self, &column, rate, err)
                                                             : fail_memory(err);
  column_release(&column);
  free(self.facts);
  free(self.class_rows);
  free(self.surprises);
  return status;
}
