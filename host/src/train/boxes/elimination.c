// The `elimination` trainer: each class is its enclosing box, minus holes for the foreign rows.
#include <stdlib.h>

#include "support/error.h"
#include "support/parallel.h"
#include "train/boxes/cover.h"
#include "train/boxes/one_epoch.h"

typedef struct {
  const dendra_train_options *options;
  box_set rows;
  box_set hulls;     // by class: the least box around its rows, with their number as its weight
  box_set envelopes; // by class: that box, grown
  hole_list *holes;  // by class
  atomic_size_t finished;
  _Atomic dendra_status status;
  dendra_error *err;
} eliminator;

// Only the calling thread may use the monitor; the others just see whether to stop.
typedef struct {
  eliminator *shared;
  bool on_calling_thread;
} reporter;

static dendra_status report(void *context, double class_done) {
  const reporter *self = context;
  eliminator *shared = self->shared;
  TRY(shared->status);
  if (!self->on_calling_thread) return DENDRA_OK;
  double done = ((double)shared->finished + class_done) / (double)shared->hulls.count;
  return monitor_progress(&shared->options->monitor, done, shared->err);
}

// Lists the class's rows, then the foreign rows in its hull. The envelope shuts out the others.
static void sort_rows(const eliminator *self, uint32_t label, row_list *own, row_list *foreign) {
  const box_set *rows = &self->rows;
  const uint8_t *hull = box_at(&self->hulls, label);
  *foreign = (row_list){own->rows + self->hulls.weights[label], 0};
  for (uint32_t row = 0; row < rows->count; row++) {
    if (rows->labels[row] == label) own->rows[own->count++] = row;
    else if (box_meets(rows->shape, hull, box_at(rows, row), false))
      foreign->rows[foreign->count++] = row;
    else box_keep_out(rows->shape, hull, box_at(rows, row), box_at(&self->envelopes, label));
  }
}

static bool eliminate_class(void *context, unsigned worker, size_t label) {
  eliminator *self = context;
  if (!self->hulls.weights[label]) return true;
  reporter watch = {self, worker == 0};
  hole_tools tools;
  row_list own = {malloc(self->rows.count * sizeof *own.rows), 0}, foreign;
  dendra_status status =
      hole_tools_create(&self->rows, &tools) && own.rows ? report(&watch, 0) : DENDRA_ENOMEM;
  if (status == DENDRA_OK) {
    sort_rows(self, (uint32_t)label, &own, &foreign);
    cover_plan plan = {&tools, self->options->seed, report, &watch};
    status = cover_rows(&plan, own, foreign, &self->holes[label]);
  }
  hole_tools_free(&tools);
  free(own.rows);
  self->finished++;
  if (status != DENDRA_OK) self->status = status;
  return status == DENDRA_OK;
}

static dendra_status enclose_classes(eliminator *self, size_t classes) {
  const box_set *rows = &self->rows;
  TRY(box_set_create(rows->shape, classes, &self->hulls, self->err));
  TRY(box_set_create(rows->shape, classes, &self->envelopes, self->err));
  for (size_t row = 0; row < rows->count; row++) {
    uint8_t *hull = box_at(&self->hulls, rows->labels[row]);
    if (self->hulls.weights[rows->labels[row]]++) box_enclose(rows->shape, hull, box_at(rows, row));
    else box_copy(rows->shape, hull, box_at(rows, row));
  }
  one_epoch_limits(rows, box_at(&self->envelopes, 0));
  for (size_t c = 1; c < classes; c++)
    box_copy(rows->shape, box_at(&self->envelopes, c), box_at(&self->envelopes, 0));
  return DENDRA_OK;
}

static dendra_status add_dendrites(const eliminator *self, size_t label, dendra_model *model) {
  if (!self->hulls.weights[label]) return one_epoch_add_silence(model, self->err);
  TRY(one_epoch_add_box(model, self->rows.shape, box_at(&self->envelopes, label), self->err));
  const hole_list *holes = &self->holes[label];
  for (size_t k = 0; k < holes->dendrite_count; k++) {
    model_dendrite hole = holes->dendrites[k];
    TRY(model_add_dendrite(model, hole, self->err));
    for (size_t p = 0; p < hole.pair_count; p++)
      TRY(model_add_pair(model, holes->pairs[hole.first_pair + p], self->err));
  }
  return DENDRA_OK;
}

static dendra_status eliminate(eliminator *self, const dendra_table *table, dendra_model *model) {
  TRY(one_epoch_rows(table, self->options, model, &self->rows, self->err));
  TRY(enclose_classes(self, table->class_count));
  parallel_for(self->options->threads, table->class_count, eliminate_class, self);
  if (self->status == DENDRA_ENOMEM) return fail_memory(self->err);
  TRY(self->status);
  for (size_t c = 0; c < table->class_count; c++) {
    TRY(model_add_neuron(model, table->class_names[c], (model_neuron){0}, self->err));
    TRY(add_dendrites(self, c, model));
  }
  return DENDRA_OK;
}

dendra_status train_elimination(const dendra_table *table, const dendra_train_options *options,
                                dendra_model *model, dendra_error *err) {
  eliminator self = {
      .options = options, .holes = calloc(table->class_count, sizeof *self.holes), .err = err};
  if (!self.holes) return fail_memory(err);
  dendra_status status = eliminate(&self, table, model);
  for (size_t c = 0; c < table->class_count; c++) hole_list_free(&self.holes[c]);
  free(self.holes);
  box_set_free(&self.rows);
  box_set_free(&self.hulls);
  box_set_free(&self.envelopes);
  return status;
}
