// Models and rows that are made to show a fault in an engine.
#pragma once

#include "compile/shape.h"
#include "model/model.h"
#include "support/random.h"

typedef struct {
  dendra_engine engine;
  size_t features; // for an array, a multiple of WINDOW_SLOTS
  size_t classes;
  size_t parts;   // dendrites, or tree nodes, in each class
  unsigned cells; // of the ring whose every cell must count
} probe_sizes;

// The smallest that exercise a whole lane.
probe_sizes probe_of_lanes(engine_shape shape);
// A random model in which nearly every bit that a cell computes reaches the score.
dendra_status probe_model(random_source *random, probe_sizes sizes, dendra_model **out,
                          dendra_error *err);

// Rows of codes for any model, each inside one of its boxes, with the reference's answers.
typedef struct {
  dendra_rows rows;
  dendra_answer *wanted, *got;
} probe_rows;

// The caller releases them even after a failure.
dendra_status probe_rows_create(random_source *random, const dendra_model *model, size_t count,
                                probe_rows *out, dendra_error *err);
void probe_rows_release(probe_rows *probe);
// The first row from this one on that got a wrong answer; the count of rows if none did.
size_t probe_next_wrong(const probe_rows *probe, size_t row);
