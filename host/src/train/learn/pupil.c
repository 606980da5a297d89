// The runtime's learner, with the names of classes and rows of any format.
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "model/reference.h"
#include "runtime/learn_bytes.h"
#include "support/error.h"
#include "support/rows.h"
#include "support/text.h"

struct dendra_pupil {
  open_model open;
  uint8_t codes[DENDRA_MAX_FEATURES];
};

dendra_status dendra_pupil_create(const dendra_model *model, size_t spare, dendra_pupil **out,
                                  dendra_error *err) {
  if (!(*out = malloc(sizeof **out))) return fail_memory(err);
  dendra_status status = learning_open(model, spare, &(*out)->open, err);
  if (status == DENDRA_OK) return status;
  dendra_pupil_free(*out);
  *out = NULL;
  return status;
}

void dendra_pupil_free(dendra_pupil *pupil) {
  if (pupil) learning_release(&pupil->open);
  free(pupil);
}

// One past the last class if there is none of this name.
static size_t find_class(const dendra_pupil *self, const char *name) {
  size_t c = 0;
  while (
      c < self->open.state.class_count &&
      !(learn_uses(&self->open.state, c) && strcmp(self->open.model->neurons[c].name, name) == 0))
    c++;
  return c;
}

static dendra_status name_class(dendra_pupil *self, size_t c, const char *name, size_t size,
                                dendra_error *err) {
  char *copy = strndup(name, size);
  if (!copy) return fail_memory(err);
  free(self->open.model->neurons[c].name);
  self->open.model->neurons[c].name = copy;
  return DENDRA_OK;
}

static dendra_status find_or_enrol(dendra_pupil *self, const char *name, size_t *c,
                                   dendra_error *err) {
  if ((*c = find_class(self, name)) < self->open.state.class_count) return DENDRA_OK;
  int enrolled = learn_enrol(&self->open.state, name);
  if (enrolled == LEARN_FULL)
    return fail(err, DENDRA_ELIMIT,
                "the model is full, and has no room for the class '%.60s'; forget a learnt class, "
                "or add room with --spare",
                name);
  return name_class(self, *c = (size_t)enrolled, name, strlen(name), err);
}

dendra_status dendra_pupil_teach(dendra_pupil *pupil, const dendra_rows *rows,
                                 const char *const *labels, size_t *refused, dendra_error *err) {
  TRY(model_check_rows(pupil->open.model, rows, err));
  dendra_rows strided = rows_slice(rows, 0, rows->count);
  for (size_t row = 0, c; row < rows->count; row++) {
    if (!labels[row]) continue;
    TRY(find_or_enrol(pupil, labels[row], &c, err));
    reference_encode(pupil->open.model, &strided, row, pupil->codes);
    if (!learn_teach(&pupil->open.state, c, pupil->codes) && refused) ++*refused;
  }
  return DENDRA_OK;
}

dendra_status dendra_pupil_forget(dendra_pupil *pupil, const char *name, dendra_error *err) {
  learn_state *state = &pupil->open.state;
  size_t named = name ? find_class(pupil, name) : 0;
  if (named == state->class_count)
    return fail(err, DENDRA_EINVAL, "the model has no class '%.60s' to forget", name);
  for (size_t c = named; c < (name ? named + 1 : state->class_count); c++) learn_forget(state, c);
  return DENDRA_OK;
}

size_t dendra_pupil_save(dendra_pupil *pupil, void *bytes, size_t room) {
  size_t size = learn_saved_size(&pupil->open.state);
  if (size <= room) learn_save(&pupil->open.state, bytes);
  return size;
}

// The bytes hold only the start of a long name, which may end in the middle of a character.
static dendra_status take_saved_name(dendra_pupil *self, size_t c, dendra_error *err) {
  const char *name = self->open.state.seats[c - self->open.state.trained_count].name;
  if (strncmp(name, self->open.model->neurons[c].name, SEAT_NAME_BYTES - 1) == 0) return DENDRA_OK;
  size_t size = strnlen(name, SEAT_NAME_BYTES - 1);
  const uint8_t *broken = u8_check((const uint8_t *)name, size);
  if (broken) size = (size_t)((const char *)broken - name);
  char number[32];
  text_format(number, sizeof number, "class %zu", c);
  return name_class(self, c, size ? name : number, size ? size : sizeof number, err);
}

dendra_status dendra_pupil_restore(dendra_pupil *pupil, const void *bytes, size_t size,
                                   dendra_error *err) {
  learn_state *state = &pupil->open.state;
  if (!learn_restore(state, bytes, size))
    return fail(err, DENDRA_EFORMAT,
                "no whole copy of what this model learnt: the bytes are damaged, or are those of "
                "another model or another --spare");
  for (size_t c = state->trained_count; c < state->class_count; c++)
    if (learn_uses(state, c)) TRY(take_saved_name(pupil, c, err));
  return DENDRA_OK;
}

dendra_status dendra_pupil_model(const dendra_pupil *pupil, dendra_model **out, dendra_error *err) {
  return learning_close(&pupil->open, out, err);
}
