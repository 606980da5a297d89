// Opens a model for the runtime's learner, and closes it again.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/model.h"
#include "runtime/learn_bytes.h"
#include "support/error.h"
#include "support/text.h"

static dendra_status add_seat(dendra_model *model, int32_t threshold, dendra_error *err) {
  const seat_layout *layout = &model->learning.layout;
  char name[32];
  text_format(name, sizeof name, "(spare %zu)", model->neuron_count);
  TRY(model_add_neuron(model, name, (model_neuron){.soma = SOMA_VOTE, .threshold = threshold},
                       err));
  for (size_t p = 0; p < (size_t)SEAT_DENDRITES * layout->width; p++) {
    if (p % layout->width == 0) TRY(model_add_dendrite(model, (model_dendrite){0}, err));
    TRY(model_add_pair(model, (model_pair){layout->reads[layout->places[p]], CODE_MAX, 0}, err));
  }
  return DENDRA_OK;
}

static dendra_status fill_state(const dendra_model *model, learn_state *state, dendra_error *err) {
  const model_learning *learning = &model->learning;
  state->dendrites = model->dendrites;
  state->layout = &learning->layout;
  state->profiles = learning->profiles;
  state->pairs = model->pairs;
  state->pair_count = model->pair_count;
  state->class_count = model->neuron_count;
  state->feature_count = model->feature_count;
  state->typical_score = learning->typical_score;
  state->classes = calloc(state->class_count, sizeof *state->classes);
  state->seats = calloc(state->class_count - state->trained_count + 1, sizeof *state->seats);
  state->guards = calloc(state->feature_count, sizeof *state->guards);
  if (!state->classes || !state->seats || !state->guards) return fail_memory(err);
  for (size_t c = 0; c < state->class_count; c++) {
    const model_neuron *neuron = &model->neurons[c];
    size_t s = c - state->trained_count;
    class_role role = c < state->trained_count   ? ROLE_TRAINED
                      : s < learning->seat_count ? ROLE_LEARNT
                                                 : ROLE_SPARE;
    state->classes[c] = (learn_class){neuron->first_dendrite, neuron->dendrite_count,
                                      neuron->threshold, role, false};
    if (role != ROLE_LEARNT) continue;
    state->seats[s] = learning->seats[s];
    text_format(state->seats[s].name, SEAT_NAME_BYTES, "%s", neuron->name);
  }
  for (size_t f = 0; f < state->feature_count; f++) {
    learn_guard guard = {model->features[f].lowest, model->features[f].highest, 0, 0};
    guard.least = learning->widest ? MIN(learning->widest[f][0], guard.lowest) : guard.lowest;
    guard.most = learning->widest ? MAX(learning->widest[f][1], guard.highest) : guard.highest;
    state->guards[f] = guard;
  }
  state->fingerprint = learn_fingerprint(state);
  return DENDRA_OK;
}

dendra_status learning_open(const dendra_model *original, size_t spare, open_model *out,
                            dendra_error *err) {
  *out = (open_model){.state.threshold = 1}; // so that a class with empty boxes never fires
  TRY(learning_check_ready(original, err));
  TRY(model_copy_features(original, &out->model, err));
  dendra_model *model = out->model;
  for (size_t n = 0; n < original->neuron_count; n++)
    TRY(model_copy_neuron(original, original->neurons[n], model, err));
  TRY(model_finish(model, err));
  if (spare) TRY(learning_reserve(model, spare, err));
  out->state.trained_count = model->learning.profile_count;
  for (size_t n = 0; n < model->neuron_count; n++)
    out->state.threshold = MAX(out->state.threshold, model->neurons[n].threshold);
  for (size_t s = 0; s < model->learning.spare; s++)
    TRY(add_seat(model, out->state.threshold, err));
  TRY(model_finish(model, err));
  return fill_state(model, &out->state, err);
}

static dendra_status keep_classes_in_use(const open_model *self, dendra_model *model,
                                         dendra_error *err) {
  const learn_state *state = &self->state;
  model_learning *learning = &model->learning;
  size_t seats = state->class_count - state->trained_count;
  free(learning->seats);
  learning->seat_count = learning->profile_count = 0;
  if (!(learning->seats = calloc(seats + 1, sizeof *learning->seats))) return fail_memory(err);
  for (size_t c = 0; c < state->class_count; c++) {
    const learn_seat *seat =
        c < state->trained_count ? NULL : &state->seats[c - state->trained_count];
    if (seat ? state->classes[c].role != ROLE_LEARNT || !seat->seen
             : state->classes[c].role != ROLE_TRAINED)
      continue;
    model_neuron neuron = self->model->neurons[c];
    neuron.threshold = state->classes[c].threshold;
    TRY(model_copy_neuron(self->model, neuron, model, err));
    if (seat) learning->seats[learning->seat_count++] = *seat;
    else learning->profiles[learning->profile_count++] = state->profiles[c];
  }
  if (!model->neuron_count)
    return fail(err, DENDRA_EINVAL, "no class would be left; teach one first");
  learning->spare = seats - learning->seat_count;
  for (size_t f = 0; f < model->feature_count; f++) {
    model->features[f].lowest = state->guards[f].lowest;
    model->features[f].highest = state->guards[f].highest;
  }
  return model_finish(model, err);
}

dendra_status learning_close(const open_model *self, dendra_model **out, dendra_error *err) {
  dendra_status status = model_copy_features(self->model, out, err);
  if (status == DENDRA_OK) status = keep_classes_in_use(self, *out, err);
  if (status == DENDRA_OK) return status;
  dendra_model_free(*out);
  *out = NULL;
  return status;
}

void learning_release(open_model *self) {
  dendra_model_free(self->model);
  free(self->state.classes);
  free(self->state.seats);
  free(self->state.guards);
}
