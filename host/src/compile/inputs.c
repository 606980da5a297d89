#include "compile/inputs.h"

#include <stdlib.h>

#include "support/error.h"

dendra_status input_set_create(const dendra_model *model, input_set *out, dendra_error *err) {
  *out = (input_set){.model = model,
                     .items = calloc(model_input_count(model), sizeof *out->items),
                     .places = calloc(model_input_count(model), sizeof *out->places)};
  return out->items && out->places ? DENDRA_OK : fail_memory(err);
}

void input_set_release(input_set *set) {
  free(set->items);
  free(set->places);
}

void input_set_add(input_set *set, uint16_t input) {
  if (input_set_has(set, input)) return;
  set->items[set->count++] = input;
  set->places[input] = (uint32_t)set->count;
}

void input_set_clear(input_set *set) {
  while (set->count) set->places[set->items[--set->count]] = 0;
}

static int column_of(const dendra_model *model, uint16_t input) {
  return input < model->feature_count ? (int)model->features[input].column : input;
}

static int compare_inputs(const void *a, const void *b, void *model) {
  uint16_t first = *(const uint16_t *)a, second = *(const uint16_t *)b;
  int by_column = column_of(model, first) - column_of(model, second);
  return by_column ? by_column : first - second;
}

void input_set_sort(input_set *set) {
  qsort_r(set->items, set->count, sizeof *set->items, compare_inputs, (void *)set->model);
  for (size_t i = 0; i < set->count; i++) set->places[set->items[i]] = (uint32_t)i + 1;
}
