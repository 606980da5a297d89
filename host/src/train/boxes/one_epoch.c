#include "train/boxes/one_epoch.h"

#include <stdlib.h>

#include "model/encoder.h"
#include "model/reference.h"
#include "support/error.h"

enum {
  BORDER = 16,    // codes by which a box may pass the table's own range
  FUZZY_UNIT = 16 // an eighth of that range
};
static const double SOFTMAX_SCALE = 0.25;

typedef struct {
  size_t confused;  // rows that share their codes with another class
  size_t first_row; // of the confused ones
} losses;

static dendra_status encode_rows(const dendra_table *table, const dendra_model *model, box_set *out,
                                 dendra_error *err) {
  size_t features = model->feature_count;
  box_shape shape = {features, roundup(features, BOX_VECTOR)};
  encoder *coder;
  TRY(encoder_create(model, &coder, err));
  dendra_status status = box_set_create(shape, table->rows.count, out, err);
  if (status == DENDRA_OK) encoder_rows(coder, &table->rows, out->bounds, box_bytes(shape));
  encoder_free(coder);
  for (size_t row = 0; row < out->count; row++) {
    memcpy(box_at(out, row) + shape.stride, box_at(out, row), features);
    out->labels[row] = table->labels[row];
    out->weights[row] = 1;
  }
  return status;
}

static int compare_codes(const box_set *rows, uint32_t a, uint32_t b) {
  return memcmp(box_at(rows, a), box_at(rows, b), rows->shape.features);
}

static int by_codes_then_label(const void *left, const void *right, void *context) {
  const box_set *rows = context;
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  int order = compare_codes(rows, a, b);
  return order ? order : (int)rows->labels[a] - (int)rows->labels[b];
}

// Of rows that are sorted by label, one of the commonest label.
static uint32_t commonest(const box_set *rows, const uint32_t *order, size_t count) {
  size_t best = 0, best_run = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && rows->labels[order[end]] == rows->labels[order[first]]) end++;
    if (end - first <= best_run) continue;
    best = first;
    best_run = end - first;
  }
  return order[best];
}

// Leaves one row of each run of equal codes at the front of `order`, and returns how many.
static size_t thin_runs(const box_set *rows, uint32_t *order, size_t count, losses *lost) {
  size_t kept = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_codes(rows, order[first], order[end]) == 0) end++;
    if (rows->labels[order[first]] != rows->labels[order[end - 1]]) {
      lost->confused += end - first;
      for (size_t i = first; i < end; i++)
        if (order[i] < lost->first_row) lost->first_row = order[i];
    }
    order[kept++] = commonest(rows, order + first, end - first);
  }
  return kept;
}

static dendra_status keep_distinct(const dendra_model *model, box_set *rows, box_set *out,
                                   losses *lost, dendra_error *err) {
  uint32_t *order = malloc(rows->count * sizeof *order);
  if (!order) return fail_memory(err);
  size_t count = 0;
  for (size_t row = 0; row < rows->count; row++)
    if (reference_guard(model, box_at(rows, row))) order[count++] = (uint32_t)row;
  *lost = (losses){.first_row = SIZE_MAX};
  qsort_r(order, count, sizeof *order, by_codes_then_label, rows);
  dendra_status status = box_set_select(rows, order, thin_runs(rows, order, count, lost), out, err);
  free(order);
  return status;
}

static dendra_status distinct_rows(const dendra_table *table, scaling_style style,
                                   dendra_model *model, box_set *out, losses *lost,
                                   dendra_error *err) {
  box_set rows;
  box_set_free(out);
  TRY(scaling_fit(table, style, model, err));
  TRY(encode_rows(table, model, &rows, err));
  dendra_status status = keep_distinct(model, &rows, out, lost, err);
  box_set_free(&rows);
  return status;
}

// Linear codes keep distances, and so midway and epsilon, as the user sees them. But a long tail
// crowds the other rows into a few of them, and then codes that follow the ranks tell more apart.
static dendra_status choose_codes(const dendra_table *table, const dendra_train_options *options,
                                  dendra_model *model, box_set *out, losses *lost,
                                  dendra_error *err) {
  TRY(distinct_rows(table, SCALING_LINEAR, model, out, lost, err));
  size_t linear_confused = lost->confused;
  if (!linear_confused || options->epsilon >= 0) return DENDRA_OK;
  TRY(monitor_progress(&options->monitor, 0, err));
  TRY(distinct_rows(table, SCALING_BLENDED, model, out, lost, err));
  if (2 * lost->confused <= linear_confused) return DENDRA_OK;
  TRY(monitor_progress(&options->monitor, 0, err));
  return distinct_rows(table, SCALING_LINEAR, model, out, lost, err);
}

dendra_status one_epoch_rows(const dendra_table *table, const dendra_train_options *options,
                             dendra_model *model, box_set *out, dendra_error *err) {
  losses lost;
  *out = (box_set){0};
  model->fuzzy_unit = FUZZY_UNIT;
  model->softmax_scale = SOFTMAX_SCALE;
  TRY(choose_codes(table, options, model, out, &lost, err));
  if (lost.confused)
    monitor_note(&options->monitor,
                 "%zu rows are identical as codes to a row with another label (the first is row "
                 "%zu); they are left out of the recall, and the commonest label wins",
                 lost.confused, lost.first_row + 1);
  return DENDRA_OK;
}

void one_epoch_limits(const box_set *set, uint8_t *limits) {
  box_copy(set->shape, limits, box_at(set, 0));
  for (size_t i = 1; i < set->count; i++) box_enclose(set->shape, limits, box_at(set, i));
  box_widen(set->shape, limits, limits, BORDER);
}

dendra_status one_epoch_add_box(dendra_model *model, box_shape shape, const uint8_t *box,
                                dendra_error *err) {
  bool first = model->neurons[model->neuron_count - 1].dendrite_count == 0;
  TRY(model_add_dendrite(model, (model_dendrite){.join_max = !first}, err));
  for (size_t f = 0; f < shape.features; f++) {
    bool constant = model->features[f].lowest == model->features[f].highest;
    if (!constant)
      TRY(model_add_pair(model, (model_pair){(uint16_t)f, box[f], box[shape.stride + f]}, err));
  }
  return DENDRA_OK;
}

dendra_status one_epoch_add_silence(dendra_model *model, dendra_error *err) {
  return model_add_dendrite(model, (model_dendrite){.inhibitory = true}, err);
}
