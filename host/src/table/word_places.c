// A word's place is the mean outcome of its rows: their target, or else their class's own place.
// Classes are placed in turn at the mean of their words (correspondence analysis), which finds the
// line along which the words differ most.
#include "table/word_places.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/rows.h"

enum {
  FEW_WORDS = 12, // so few can be told apart in any order, and their order hides no row's label
  LEAST_ROWS = 4, // of one of many words, for it to have a place of its own
  ROUNDS = 16
};

static const double PRECISION = 0x1p24; // coarser than what the order of the rows can change

// ---- Series ----

// A word's last letter or number, as a number; *stem is the length of what comes before it.
static double ending_of(const char *word, size_t *stem) {
  size_t length = strlen(word);
  for (*stem = length; *stem && isdigit((unsigned char)word[*stem - 1]);) --*stem;
  if (*stem < length) return (double)strtoull(word + *stem, NULL, 10);
  return length == 1 ? (*stem = 0, (unsigned char)word[0]) : NAN;
}

// Words such as a to h, or size8 to size12, are in order already.
static bool place_series(const table_column *column, double *places) {
  size_t count = column->category_count, stem, first_stem;
  double least = INFINITY, greatest = -INFINITY;
  if (count > FEW_WORDS) return false;
  ending_of(column->categories[0], &first_stem);
  for (size_t w = 0; w < count; w++) {
    places[w] = ending_of(column->categories[w], &stem);
    if (isnan(places[w]) || stem != first_stem ||
        strncmp(column->categories[w], column->categories[0], stem) != 0)
      return false;
    least = fmin(least, places[w]);
    greatest = fmax(greatest, places[w]);
  }
  return greatest - least < (double)count;
}

// ---- Other words ----

typedef struct {
  double weight, sum;
} mean;

typedef struct {
  const dendra_table *table;
  size_t column, count;
  mean *words, *classes;
  double rows, weight, centre, variance; // of the outcomes of all rows that have a word
} analysis;

static double mean_of(mean part) { return part.weight > 0 ? part.sum / part.weight : 0; }

static void add_to(mean *part, double weight, double value) {
  *part = (mean){part->weight + weight, part->sum + weight * value};
}

static double row_weight(const dendra_table *table, size_t row) {
  return table->weights ? table->weights[row] : 1;
}

static void place_words(analysis *self) {
  const dendra_table *table = self->table;
  memset(self->words, 0, self->count * sizeof *self->words);
  mean all = {0}, squares = {0};
  self->rows = 0;
  for (size_t row = 0; row < table->rows.count; row++) {
    double word = rows_value(&table->rows, row, self->column), weight = row_weight(table, row);
    if (isnan(word)) continue;
    double outcome = table->targets ? table->targets[row] - table->targets[0]
                                    : mean_of(self->classes[table->labels[row]]);
    add_to(&self->words[(size_t)word], weight, outcome);
    add_to(&all, weight, outcome);
    add_to(&squares, weight, outcome * outcome);
    self->rows++;
  }
  self->weight = all.weight;
  self->centre = mean_of(all);
  self->variance = mean_of(squares) - self->centre * self->centre;
}

// In deviations of the outcomes; 0 if those do not vary.
static double place_of(const analysis *self, size_t word) {
  double place = (mean_of(self->words[word]) - self->centre) / sqrt(self->variance);
  return self->words[word].weight > 0 && isfinite(place) ? place : 0;
}

static void place_classes(analysis *self) {
  const dendra_table *table = self->table;
  memset(self->classes, 0, table->class_count * sizeof *self->classes);
  for (size_t row = 0; row < table->rows.count; row++) {
    double word = rows_value(&table->rows, row, self->column);
    if (!isnan(word))
      add_to(&self->classes[table->labels[row]], row_weight(table, row),
             place_of(self, (size_t)word));
  }
}

static double rows_of(const analysis *self, size_t word) {
  return self->words[word].weight * self->rows / self->weight;
}

// How many rows a word needs for its place to be as much truth as chance (empirical Bayes).
static double rows_for_trust(const analysis *self) {
  double spread = 0, crowding = 0;
  for (size_t w = 0; w < self->count; w++) {
    spread += rows_of(self, w) * place_of(self, w) * place_of(self, w);
    crowding += rows_of(self, w) * rows_of(self, w) / self->rows;
  }
  size_t freedom = self->table->class_count > 2 ? self->table->class_count - 2 : 0;
  double chance = sqrt((double)self->count) + sqrt((double)freedom);
  return spread > chance * chance ? (self->rows - crowding) / (spread - chance * chance) : INFINITY;
}

// A rare word's place would give its rows' labels away, so it goes in the middle.
static void write_places(const analysis *self, double *places) {
  double trust = self->count > FEW_WORDS ? rows_for_trust(self) : 0;
  for (size_t w = 0; w < self->count; w++) {
    double rows = rows_of(self, w), place = place_of(self, w);
    if (trust > 0) place = rows >= fmax(trust, LEAST_ROWS) ? place * rows / (rows + trust) : 0;
    places[w] = round(place * PRECISION);
  }
}

bool word_places(const dendra_table *table, size_t column, double *places) {
  if (place_series(&table->columns[column], places)) return true;
  size_t count = table->columns[column].category_count;
  mean *means = calloc(count + table->class_count, sizeof *means);
  if (!means) return false;
  analysis self = {table, column, count, .words = means, .classes = means + count};
  for (size_t c = 0; c < table->class_count; c++) self.classes[c] = (mean){1, sqrt((double)c)};
  place_words(&self);
  for (int round = 0; table->class_count > 2 && round < ROUNDS; round++) {
    place_classes(&self);
    place_words(&self);
  }
  write_places(&self, places);
  free(means);
  return true;
}
