// From the labels that a training table spells to its classes.
#include <stdlib.h>

#include "support/error.h"
#include "table/sheet.h"

// NA is North America, and null a usual name for "no gesture".
static bool may_be_name(const char *gap) {
  return !strcmp(gap, "NA") || !strcmp(gap, "null") || !strcmp(gap, "NULL");
}

bool classes_is_gap(const sheet_classes *classes, const char *label) {
  if (classes->gaps_are_words) return !*label;
  return cell_is_missing(label) && !may_be_name(label);
}

// Such a word is a class where it looks like the other labels, and has about as many rows.
static bool is_class(const sheet_classes *classes, size_t spelling) {
  const text_tally *all = &classes->spellings;
  const char *label = all->texts.words[spelling];
  if (classes_is_gap(classes, label)) return false;
  if (classes->gaps_are_words || !cell_is_missing(label)) return true;
  size_t others = 0, rows = 0;
  for (size_t i = 0; i < all->texts.count; i++) {
    const char *other = all->texts.words[i];
    if (cell_is_missing(other)) continue;
    bool is_code = strlen(other) > 1 && !strpbrk(other, "abcdefghijklmnopqrstuvwxyz");
    if (cell_is_number(other) || cell_truth(other) || (*label == 'N' && !is_code)) return false;
    if (!strcmp(label, "NA") && strlen(other) > strlen("APAC")) return false;
    others++;
    rows += all->seen[i].rows;
  }
  return others && 3 * all->seen[spelling].rows * others >= rows;
}

// The shortest spelling names a class, whatever the order of the rows.
static bool is_plainer(const char *spelling, const char *name) {
  if (!name || strlen(spelling) < strlen(name)) return true;
  return strlen(spelling) == strlen(name) && strcmp(spelling, name) > 0;
}

static dendra_status add_class(sheet *s, word_set *keys, size_t spelling, dendra_error *err) {
  sheet_classes *classes = &s->classes;
  const char *label = classes->spellings.texts.words[spelling];
  size_t index;
  TRY(words_add(keys, spelling_key(label, &s->word), &index, err));
  classes->class_of[spelling] = (uint32_t)index;
  classes->count = keys->count;
  label = spelling_tidy(label, &s->word);
  if (!is_plainer(label, classes->names[index])) return DENDRA_OK;
  free(classes->names[index]);
  return (classes->names[index] = strdup(label)) ? DENDRA_OK : fail_memory(err);
}

static dendra_status list_classes(sheet *s, word_set *keys, dendra_error *err) {
  sheet_classes *classes = &s->classes;
  for (size_t i = 0; i < classes->spellings.texts.count; i++) {
    const char *label = classes->spellings.texts.words[i];
    size_t rows = classes->spellings.seen[i].rows;
    classes->class_of[i] = NO_CLASS;
    if (!is_class(classes, i)) {
      sheet_note(s,
                 "the label '%.60s' (rows: %zu) is read as none; --words '%.60s' makes it a class",
                 label, rows, sheet_label_name(s));
      continue;
    }
    if (cell_is_missing(label) && !classes->gaps_are_words)
      sheet_note(s,
                 "the label '%.60s' (rows: %zu) is read as a class; an empty cell means no label",
                 label, rows);
    TRY(add_class(s, keys, i, err));
  }
  return DENDRA_OK;
}

// Guards against a table whose label is elsewhere, or that has none. A class of one row is most
// often a slip of the keyboard.
static dendra_status check_classes(const sheet *s, dendra_error *err) {
  const sheet_classes *classes = &s->classes;
  if (classes->count > DENDRA_MAX_CLASSES)
    return fail(err, DENDRA_ELIMIT, "%zu classes are past the limit of %d", classes->count,
                DENDRA_MAX_CLASSES);
  size_t rows[DENDRA_MAX_CLASSES] = {0}, numbers = 0, fractions = 0, lone = 0;
  const char *example = NULL;
  bool from_one = false; // as numbered classes are
  for (size_t i = 0; i < classes->spellings.texts.count; i++)
    if (classes->class_of[i] != NO_CLASS)
      rows[classes->class_of[i]] += classes->spellings.seen[i].rows;
  for (size_t i = 0; i < classes->count; i++) {
    double value;
    numbers += cell_read(classes->names[i], MARK_EITHER, &value) == CELL_NUMBER;
    from_one |= value == 0 || value == 1;
    fractions += isless(floor(value), value);
    if (rows[i] == 1 && !lone++) example = classes->names[i];
  }
  bool measured =
      fractions > CENSUS_FEW || (numbers > CENSUS_FEW && lone > (from_one ? numbers / 4 : 1));
  if (measured && s->label_name && !s->label_was_given)
    return fail(err, DENDRA_EFORMAT,
                "column '%.60s' holds %zu different measurements, not classes; name the label with "
                "--label, or predict a number with --target",
                s->label_name, classes->count);
  if (lone) sheet_note(s, "classes with only one row: %zu, such as '%.60s'", lone, example);
  if (classes->count == 1 && s->label_name && !s->label_was_given)
    sheet_note(s,
               "column '%.60s' has one class, so the model only tells its rows from strange ones; "
               "--label names another",
               s->label_name);
  return sheet_note_alike(s, sheet_label_name(s), classes->names, classes->count, err);
}

dendra_status sheet_settle_classes(sheet *s, dendra_error *err) {
  size_t spellings = s->classes.spellings.texts.count;
  s->classes.class_of = calloc(spellings + 1, sizeof *s->classes.class_of);
  s->classes.names = calloc(spellings + 1, sizeof *s->classes.names);
  if (!s->classes.class_of || !s->classes.names) return fail_memory(err);
  word_set keys = {0};
  dendra_status status = list_classes(s, &keys, err);
  words_free(&keys);
  return status == DENDRA_OK ? check_classes(s, err) : status;
}
