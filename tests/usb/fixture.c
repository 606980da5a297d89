#include "fixture.h"

static void count_note(void *user, const char *text) {
  cr_log_info("%s", text);
  ((fixture *)user)->repairs++;
}

static int on_progress(void *user, double done) { return ((fixture *)user)->cancels && done > 0.5; }

dendra_model *fixture_model(fixture *self, size_t features) {
  model_sizes sizes = {
      .features = features, .classes = 3, .dendrites = 3, .pairs = 3, .one_soma = true};
  return random_model(&self->random, sizes);
}

void fixture_open(fixture *self, size_t features) {
  *self = (fixture){.random = {features}};
  const dendra_device_options options = {.monitor = {on_progress, count_note, self}};
  self->device = open_device("ftdi", &options);
  self->model = fixture_model(self, features);
  REQUIRE_OK(dendra_device_load(self->device, self->model, &err));
}

void fixture_check(fixture *self, size_t row_count) {
  dendra_rows rows = random_codes(&self->random, self->model, row_count);
  expect_reference(self->device, self->model, &rows, row_count);
  free((void *)rows.data);
}

void fixture_abandon(fixture *self) {
  dendra_device_close(self->device);
  dendra_model_free(self->model);
}

void fixture_close(fixture *self) {
  fixture_abandon(self);
  cr_assert_eq(self->repairs, 0);
}
