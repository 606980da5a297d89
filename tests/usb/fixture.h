// These tests need a board: the Python tests beside them start a virtual one.
#pragma once

#include <criterion/criterion.h>

#include "support/random_model.h"

typedef struct {
  random_source random;
  dendra_device *device;
  dendra_model *model;
  bool cancels;   // calls stop half way
  size_t repairs; // the driver's notes, each of which tells of a damaged line
} fixture;

// Opens the board, and loads a random model that fits its smallest shape.
void fixture_open(fixture *self, size_t features);
dendra_model *fixture_model(fixture *self, size_t features);
// Requires the reference's bits for random rows.
void fixture_check(fixture *self, size_t row_count);
void fixture_abandon(fixture *self);
// Also requires that nothing had to be repaired.
void fixture_close(fixture *self);
