// What each column of a training file is for: the label, a feature, a weight or nothing.
#include <stdlib.h>

#include "support/error.h"
#include "table/label.h"

// ---- The options ----

// A name that no column has may be a list.
static dendra_status ask(name_list columns, const char *names, int wish, uint8_t *asked,
                         dendra_error *err) {
  size_t column;
  dendra_status status = names_find(columns, names, &column, err);
  if (status == DENDRA_OK) asked[column] |= wish;
  if (status == DENDRA_OK || !strchr(names, ',') || wish >= WEIGHT) return status;
  char *list = strdup(names), *rest = list;
  status = list ? DENDRA_OK : fail_memory(err);
  while (rest && status == DENDRA_OK) status = ask(columns, strsep(&rest, ","), wish, asked, err);
  free(list);
  return status;
}

static dendra_status read_wishes(const dendra_table_options *o, name_list columns, uint8_t *asked,
                                 dendra_error *err) {
  for (size_t i = 0; i < o->ignore_count; i++) TRY(ask(columns, o->ignore[i], IGNORED, asked, err));
  for (size_t i = 0; i < o->keep_count; i++) TRY(ask(columns, o->keep[i], KEPT, asked, err));
  for (size_t i = 0; i < o->words_count; i++) TRY(ask(columns, o->words[i], WORDS, asked, err));
  if (o->weight) TRY(ask(columns, o->weight, WEIGHT, asked, err));
  if (o->recording) TRY(ask(columns, o->recording, RECORDING, asked, err));
  for (size_t i = 0; i < columns.count; i++) {
    int uses = asked[i] & ~WORDS;
    if (uses & (uses - 1))
      return fail(err, DENDRA_EINVAL, "column '%.60s' is named by two options that disagree",
                  columns.names[i]);
  }
  return DENDRA_OK;
}

static dendra_status choose_label(sheet *s, const uint8_t *asked, dendra_error *err) {
  sheet_file *file = s->files;
  name_list columns = layout_names(&file->shape);
  const char *given = s->options.target ? s->options.target : s->options.label;
  if ((s->label_was_given = given)) TRY(names_find(columns, given, &file->label, err));
  else file->label = label_guess(s, asked);
  if (file->label == WORD_ABSENT) return DENDRA_OK;
  s->label_name = columns.names[file->label];
  s->classes.gaps_are_words = asked[file->label] & WORDS;
  if (asked[file->label] & (WEIGHT | RECORDING) || (s->options.target && s->classes.gaps_are_words))
    return fail(err, DENDRA_EINVAL, "column '%.60s' is named by two options that disagree",
                s->label_name);
  size_t again;
  return names_find(columns, s->label_name, &again, err);
}

// ---- The other columns ----

static void add_column(sheet *s, size_t place, column_role role, int wish) {
  bool words = role == ROLE_FEATURE && wish & WORDS;
  if (role == ROLE_TARGET) s->target = s->column_count;
  if (role == ROLE_WEIGHT) s->weight = s->column_count;
  s->files->places[s->column_count] = place;
  s->columns[s->column_count++] = (sheet_column){.name = s->files->shape.names[place],
                                                 .place = place,
                                                 .role = role,
                                                 .kept = wish & KEPT || words,
                                                 .holds_words = words,
                                                 .gaps_are_words = words};
}

static bool names_recordings(const sheet *s, size_t place, int wish) {
  if (s->options.recording) return wish & RECORDING;
  return !wish && !s->recording_name &&
         names_among(s->files->shape.names[place], (const char *[]){"recording", NULL});
}

static dendra_status list_columns(sheet *s, uint8_t *asked, dendra_error *err) {
  sheet_file *file = s->files;
  const layout *l = &file->shape;
  TRY(read_wishes(&s->options, layout_names(l), asked, err));
  TRY(choose_label(s, asked, err));
  size_t features = 0;
  for (size_t i = 0; i < l->width; i++) {
    bool is_index = i < l->has_index && !(asked[i] & (KEPT | WORDS));
    if (i == file->label) {
      if (s->options.target) add_column(s, i, ROLE_TARGET, 0);
    } else if (names_recordings(s, i, asked[i])) {
      s->recording_name = l->names[file->recording = i];
      if (!asked[i] && !s->options.samples)
        sheet_note_unused(s, l->names[i], "it names recordings");
    } else if (asked[i] & WEIGHT) {
      add_column(s, i, ROLE_WEIGHT, 0);
    } else if (is_for_remarks(l, i) && !asked[i]) {
      sheet_note_unused(s, l->names[i], "it is for comments");
    } else if (!is_index && !(asked[i] & IGNORED)) {
      add_column(s, i, ROLE_FEATURE, asked[i]);
      features++;
    } else if (l->top.is_short && !asked[i]) {
      sheet_note_unused(s, l->names[i], "the header is one name short, so it names the rows");
    }
  }
  if (!features)
    return fail(err, DENDRA_EFORMAT, "training needs a column of features beside the label '%.60s'",
                sheet_label_name(s));
  if (features > DENDRA_MAX_FEATURES)
    return fail(err, DENDRA_ELIMIT, "%zu features are past the limit of %d", features,
                DENDRA_MAX_FEATURES);
  return DENDRA_OK;
}

dendra_status sheet_choose_columns(sheet *s, dendra_error *err) {
  size_t width = s->files->shape.width;
  s->columns = calloc(width, sizeof *s->columns);
  s->files->places = calloc(width, sizeof *s->files->places);
  uint8_t *asked = calloc(width, sizeof *asked);
  dendra_status status =
      s->columns && s->files->places && asked ? list_columns(s, asked, err) : fail_memory(err);
  free(asked);
  return status;
}

// ---- Later files ----

static dendra_status find_by_places(const sheet *s, sheet_file *file, dendra_error *err) {
  const sheet_file *first = s->files;
  if (file->shape.width != first->shape.width)
    return fail(err, DENDRA_EFORMAT, "there are %zu columns, but %s has %zu", file->shape.width,
                first->input.name, first->shape.width);
  memcpy(file->places, first->places, s->column_count * sizeof *file->places);
  file->label = first->label;
  file->recording = first->recording;
  return DENDRA_OK;
}

// The first file's label must be in every file. A file may bring its own if the first had none.
static dendra_status find_by_names(const sheet *s, sheet_file *file, size_t *found,
                                   dendra_error *err) {
  const sheet_file *first = s->files;
  name_list columns = layout_names(&file->shape);
  TRY(names_match(columns, layout_names(&first->shape), found, err));
  for (size_t i = 0; i < s->column_count; i++)
    if ((file->places[i] = found[first->places[i]]) >= columns.count)
      return names_refuse(columns, s->columns[i].name, file->places[i], err);
  if (s->recording_name && found[first->recording] < columns.count)
    file->recording = found[first->recording];
  if (s->label_name && (file->label = found[first->label]) >= columns.count)
    return names_refuse(columns, s->label_name, file->label, err);
  if (!s->label_name && columns.count > first->shape.width)
    file->label = label_find_named(&file->shape, NULL);
  return DENDRA_OK;
}

dendra_status sheet_find_columns(const sheet *s, sheet_file *file, dendra_error *err) {
  const layout *first = &s->files->shape;
  if (!(file->places = calloc(s->column_count, sizeof *file->places))) return fail_memory(err);
  if (!first->top.exists || !file->shape.top.exists) return find_by_places(s, file, err);
  size_t *found = calloc(first->width, sizeof *found);
  dendra_status status = found ? find_by_names(s, file, found, err) : fail_memory(err);
  free(found);
  return status;
}
