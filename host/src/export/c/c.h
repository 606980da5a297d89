// A model as one C file for a microcontroller: the text of host/runtime and of shipped/, the
// model's tables, and the functions of its header.
//
// Each form of a model defines, in that file:
//   a type `reading`, with what is kept while a row is classified;
//   bool read_row(reading *, row), which says whether the guard admits the row;
//   int32_t next_total(reading *, size_t n), which is called for each neuron in turn.
#pragma once

#include "export/core/core.h"
#include "export/shipped.h"

// All of an export as C. With a core, the C drives it.
dendra_status c_build(export_job *job, const core_export *core, dendra_error *err);

static inline const char *c_before_item(size_t index, size_t line) {
  return index % line ? " " : "\n  ";
}

// ---- order.c ----

typedef struct {
  model_pair *pairs; // from malloc
  size_t count;
} c_box;

// A dendrite's pairs, with those first that a row is likeliest to fail. In a step vote they become
// tests of one side each, which hold inside the box as step_run gives it.
c_box c_sorted_box(export_job *job, const model_dendrite *dendrite);

// The code from which such a test passes, or below which it does.
static inline int c_tested_code(model_pair side) {
  return side.lo == NO_LO ? side.hi + 1 : side.lo;
}

// ---- branches.c: a model of steps alone, as comparisons with the row's own integers ----

bool c_suits_branches(const export_job *job);
void c_write_branches(export_job *job);

// ---- tables.c: any model ----

void c_write_tables(export_job *job, shipped_set *shipped);
void c_write_staircases(export_job *job, shipped_set *shipped);

// ---- learner.c: a model that goes on learning; firmware.c: the same beside a core ----

dendra_status c_check_learner(const export_job *job, dendra_error *err);
void c_declare_learner(export_job *job);
void c_write_learner(export_job *job, shipped_set *shipped);
void c_declare_firmware(export_job *job);
void c_write_firmware(export_job *job, const core_export *core, shipped_set *shipped);

// ---- stream.c: the front end of a model of recordings ----

void c_declare_stream(export_job *job);
void c_write_stream(export_job *job, shipped_set *shipped);
