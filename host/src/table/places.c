// Finds a model's features in a table without names. The columns may stand as they did in training,
// or without the unused ones, and the label may be absent or at either end. Where several of these
// arrangements have the table's width, the first rows must fit one of them clearly best.
#include <stdlib.h>
#include <sys/param.h>

#include "model/model.h"
#include "support/error.h"
#include "table/binding.h"
#include "table/convention.h"
#include "table/table.h"

enum { ARRANGEMENTS = 7 };

typedef struct {
  char *places;   // as in table_origin
  size_t misfits; // cells that are unlike their feature's training values
  size_t labels, strange_numbers, strange_words; // in the label's place: classes, and others
  bool has_stray_word;                           // where a number must stand
} arrangement;

bool binding_lacks_names(const binding *b) {
  for (size_t i = 0; i < b->feature_count; i++)
    if (!table_default_place(b->names[i])) return false;
  return true;
}

// ---- The arrangements ----

static size_t count_letter(const char *places, char letter) {
  size_t count = 0;
  for (; *places; places++) count += *places == letter;
  return count;
}

// A made-up name such as column3 tells its place too. Otherwise the label is taken to be last.
static char *places_by_names(const binding *b) {
  size_t features = b->feature_count, label = table_default_place(b->names[features]);
  bool numbered = label && binding_lacks_names(b);
  char *places = calloc(MOST_COLUMNS + 1, 1);
  size_t width = 0;
  for (size_t i = 0; places && i <= features; i++) {
    size_t place = numbered ? table_default_place(b->names[i]) : i + 1;
    for (; width < MIN(place, MOST_COLUMNS); width++) places[width] = PLACE_UNUSED;
    places[MIN(place, MOST_COLUMNS) - 1] = i < features ? PLACE_FEATURE : PLACE_LABEL;
  }
  return places;
}

static char *rearrange(const char *trained, bool only_features, bool label_first, bool label_last) {
  char *places = calloc(strlen(trained) + 2, 1), *next = places;
  if (!places) return NULL;
  if (label_first) *next++ = PLACE_LABEL;
  for (; *trained; trained++)
    if (*trained == PLACE_FEATURE || (!only_features && *trained != PLACE_LABEL))
      *next++ = *trained;
  if (label_last) *next = PLACE_LABEL;
  return places;
}

// The training file's own comes first.
static bool list_arrangements(const binding *b, arrangement all[ARRANGEMENTS]) {
  const char *known = b->model->origin.places;
  bool complete = (all[0].places = known ? strdup(known) : places_by_names(b));
  for (int i = 1; complete && i < ARRANGEMENTS; i++)
    complete = (all[i].places = rearrange(all[0].places, i > 3, i % 3 == 0, i % 3 == 1));
  return complete;
}

// ---- How the first rows fit ----

static void try_feature(const binding *b, size_t feature, const char *cell, arrangement *a) {
  if (b->features[feature].words.count) {
    word_buffer buffer = {0};
    bool is_new;
    double value = spelling_value(b->model, feature, cell, &buffer, &is_new);
    a->misfits += is_new || isnan(value);
    free(buffer.text);
    return;
  }
  readings as = cell_readings(cell);
  dendra_span span = b->features[feature].span;
  bool is_number = !isnan(as.point) || !isnan(as.comma);
  if (cell_truth(cell)) return;
  a->has_stray_word |= !is_number && !cell_is_missing(cell);
  a->misfits += !is_number || !(span_admits(span, as.point) || span_admits(span, as.comma));
}

static void try_label(const binding *b, const char *cell, arrangement *a) {
  if (b->has_classes ? binding_class(b, cell) != NULL : cell_is_number(cell)) a->labels++;
  else if (cell_is_number(cell)) a->strange_numbers++;
  else a->strange_words += !cell_is_missing(cell);
}

// Releases the places of an arrangement that does not have the table's width.
static void try_rows(const binding *b, size_t first, size_t end, arrangement *a) {
  const layout *shape = &b->shape;
  size_t width = shape->has_index + strlen(a->places);
  if (width < shape->filled_width || width > shape->width ||
      count_letter(a->places, PLACE_FEATURE) != b->feature_count) {
    free(a->places);
    a->places = NULL;
  }
  for (size_t row = first; a->places && row < end; row++) {
    for (size_t i = 0, feature = 0; a->places[i]; i++) {
      const char *cell = sample_cell(&shape->first_rows, row, shape->has_index + i);
      if (a->places[i] == PLACE_FEATURE) try_feature(b, feature++, cell, a);
      if (a->places[i] == PLACE_LABEL) try_label(b, cell, a);
    }
  }
}

static dendra_status try_all(const binding *b, size_t first, size_t end,
                             arrangement all[ARRANGEMENTS], dendra_error *err) {
  if (!list_arrangements(b, all)) return fail_memory(err);
  for (arrangement *a = all; a < all + ARRANGEMENTS; a++) try_rows(b, first, end, a);
  return DENDRA_OK;
}

static void release_all(arrangement all[ARRANGEMENTS]) {
  for (arrangement *a = all; a < all + ARRANGEMENTS; a++) free(a->places);
}

// pandas' header 0,1,2,3 is a row only to a model whose own file had no header.
dendra_status binding_doubts_header(const binding *b, bool *doubts, dendra_error *err) {
  const layout *shape = &b->shape;
  bool had_no_header = binding_lacks_names(b) && table_default_place(b->names[b->feature_count]);
  *doubts = false;
  if (shape->has_index || (!had_no_header && !strcmp(shape->names[0], "0"))) return DENDRA_OK;
  arrangement all[ARRANGEMENTS] = {0};
  dendra_status status = try_all(b, shape->top.row, shape->top.row + 1, all, err);
  for (const arrangement *a = all; a < all + ARRANGEMENTS; a++)
    *doubts |= a->places && !a->misfits && !a->strange_numbers && !a->strange_words;
  release_all(all);
  return status;
}

// ---- The choice ----

static bool is_sound(const arrangement *a) {
  return !a->has_stray_word && (!a->strange_numbers || a->labels > a->strange_numbers);
}

static size_t cost(const arrangement *a) { return a->misfits + a->strange_numbers; }

static bool have_same_features(const char *first, const char *second) {
  for (; *first || *second; first += *first != '\0', second += *second != '\0')
    if ((*first == PLACE_FEATURE) != (*second == PLACE_FEATURE)) return false;
  return true;
}

static const arrangement *choose(const arrangement all[ARRANGEMENTS], size_t cells) {
  const arrangement *best = NULL;
  for (const arrangement *a = all; a < all + ARRANGEMENTS; a++) {
    if (!a->places) continue;
    if (!best || (is_sound(a) == is_sound(best) ? cost(a) < cost(best) : is_sound(a))) best = a;
  }
  for (const arrangement *rival = all; best && rival < all + ARRANGEMENTS; rival++) {
    if (!rival->places || have_same_features(rival->places, best->places)) continue;
    bool as_trained = best == all && is_sound(best);
    bool only_sound = is_sound(best) && !is_sound(rival) && (best->labels || best->strange_words);
    bool fits_far_better = 2 * cost(best) < cost(rival) && 4 * best->misfits <= cells;
    if (!as_trained && !only_sound && !fits_far_better) return NULL;
  }
  return best;
}

static void take_places(binding *b, const char *places) {
  size_t column = b->shape.has_index, feature = 0;
  for (b->label = WORD_ABSENT; *places; places++, column++) {
    if (*places == PLACE_FEATURE) b->features[feature++].column = column;
    if (*places == PLACE_LABEL) b->label = column;
    if (*places == PLACE_RECORDING) b->recording = column;
  }
  b->shape.width = column; // a cell further right would put these places in doubt
}

dendra_status binding_by_places(binding *b, dendra_error *err) {
  const layout *shape = &b->shape;
  size_t first = shape->first_data, end = shape->first_rows.count;
  arrangement all[ARRANGEMENTS] = {0};
  dendra_status status = try_all(b, first, end, all, err);
  const arrangement *best = status ? NULL : choose(all, (end - first) * b->feature_count);
  if (best) take_places(b, best->places);
  release_all(all);
  if (best || status) return status;
  return fail(err, DENDRA_EFORMAT,
              "line %zu: no header names the columns, and it is not clear which of the %zu are the "
              "model's %zu features; add a header ('%.60s' is the first feature)",
              shape->top_line, shape->filled_width - shape->has_index, b->feature_count,
              b->names[0]);
}
