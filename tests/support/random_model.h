// Seeded random models and rows, and the comparison of a device with the reference.
#pragma once

#include "model/model.h"
#include "support/random.h"

typedef struct {
  size_t features, classes, hidden;
  size_t dendrites; // the most in a neuron
  size_t pairs;     // the most in a dendrite
  bool one_soma;    // all neurons share soma, response, threshold and limiter, as trained ones do
  unsigned step_percent; // of a voting soma's votes; 100 also makes every soma a voting one
  bool stand_ins;        // the guarded features have them
  size_t recuts;         // features that cut one of the others' columns again
  bool number;           // predicts a number, whatever `classes` and `hidden` say
} model_sizes;

// Named and mapped features, some of them guarded, and no neurons yet.
dendra_model *random_features(random_source *random, size_t count);
// Both somas, every response and join, one-sided, absent and empty boxes, extreme codes, ties.
dendra_model *random_model(random_source *random, model_sizes sizes);
// Packed rows of codes, extreme ones among them. The caller frees .data.
dendra_rows random_codes(random_source *random, const dendra_model *model, size_t count);

// Packed rows of doubles: on and beside the cuts, gaps and infinities among them. Likewise.
dendra_rows random_values(random_source *random, const dendra_model *model, size_t count);

// Opens a device, or ends the test.
dendra_device *open_device(const char *name, const dendra_device_options *options);
// Loads the model, then requires the reference's bits with and without all scores.
void expect_reference(dendra_device *device, const dendra_model *model, const dendra_rows *rows,
                      uint64_t seed);

// Requires DENDRA_OK of a call whose last argument is &err.
#define REQUIRE_OK(call)                                                                           \
  do {                                                                                             \
    dendra_error err = {""};                                                                       \
    dendra_status required = (call);                                                               \
    if (required != DENDRA_OK) cr_assert_fail("%s: %s", #call, err.message);                       \
  } while (0)
