// Learning from a few more examples.
#include "native.h"

#include <stdlib.h>

#include "support/error.h"

typedef struct {
  size_t spare;
  string_list forgotten, labels;
  matrix values;
  size_t refused;
} lesson;

static dendra_status teach(dendra_pupil *pupil, lesson *l, dendra_model **out, dendra_error *err) {
  if (l->labels.count != l->values.rows.count)
    return fail(err, DENDRA_EINVAL, "each row needs one label");
  for (size_t i = 0; i < l->forgotten.count; i++)
    TRY(dendra_pupil_forget(pupil, l->forgotten.items[i], err));
  TRY(dendra_pupil_teach(pupil, &l->values.rows, l->labels.items, &l->refused, err));
  return dendra_pupil_model(pupil, out, err);
}

static dendra_status learn(const dendra_model *model, lesson *l, dendra_model **out,
                           dendra_error *err) {
  dendra_pupil *pupil;
  TRY(dendra_pupil_create(model, l->spare, &pupil, err));
  dendra_status status = teach(pupil, l, out, err);
  dendra_pupil_free(pupil);
  return status;
}

// Gives the new model, and how many rows the guard refused.
FUNCTION(learn) {
  dendra_model *model, *learnt = NULL;
  lesson l = {0};
  Py_ssize_t spare;
  if (!PyArg_ParseTuple(args, "O&nO&O&O&", to_model, &model, &spare, to_strings, &l.forgotten,
                        to_matrix, &l.values, to_strings, &l.labels))
    return NULL;
  l.spare = (size_t)spare;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = learn(model, &l, &learnt, &err));
  PyBuffer_Release(&l.values.buffer);
  free(l.forgotten.items);
  free(l.labels.items);
  return Py_BuildValue("Nn", from_model(status, learnt, &err), (Py_ssize_t)l.refused);
}

PyMethodDef learn_functions[] = {ENTRY(learn), {0}};
