#include "device/fpga/probe.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "compile/window.h"
#include "model/reference.h"
#include "support/error.h"
#include "support/text.h"

enum {
  NAME_BYTES = 24,
  LANE_DENDRITES = 6 * WINDOW_SLOTS,
  LANE_NODES = 3,
  STEP_SHARE = 16, // one dendrite in so many is a step vote
  TREE_SHIFT = 13  // coefficients then lie within 4, where few nodes saturate
};

probe_sizes probe_of_lanes(engine_shape shape) {
  bool trees = shape.engine == DENDRA_ENGINE_TREE;
  return (probe_sizes){.engine = shape.engine,
                       .features = trees ? 2 : WINDOW_SLOTS,
                       .classes = 2,
                       .parts = trees ? LANE_NODES : LANE_DENDRITES,
                       .cells = shape.cells};
}

static int16_t random_code(random_source *random) {
  return (int16_t)random_below(random, CODE_MAX + 1);
}

// A dendrite of one pair shows the margin of one cell. Most codes must get a vote from it, so a
// wide box is excitatory and a narrow one inhibitory.
static dendra_status add_dendrite(random_source *random, dendra_model *model, size_t input,
                                  int weight, dendra_error *err) {
  model_dendrite dendrite = {.inhibitory = random_below(random, 2), .weight = (int16_t)weight};
  int16_t a = random_code(random), b = random_code(random);
  model_pair pair = {(uint16_t)input, (int16_t)(a / 4), (int16_t)(CODE_MAX - b / 4)};
  if (dendrite.inhibitory)
    pair = (model_pair){pair.input, a, (int16_t)(b % 2 ? a - a / 8 : MIN(a + b / 4, CODE_MAX))};
  else if (a % 8 == 0) pair.lo = NO_LO;
  else if (b % 8 == 0) pair.hi = NO_HI;
  TRY(model_add_dendrite(model, dendrite, err));
  return model_add_pair(model, pair, err);
}

// The pair's place in its window decides which cell computes it.
static dendra_status add_votes(random_source *random, dendra_model *model, probe_sizes sizes,
                               dendra_error *err) {
  size_t steps = sizes.parts / STEP_SHARE, margins = sizes.parts - steps;
  for (size_t k = 0; k < margins; k++) {
    size_t fitted = (model->neuron_count - 1) * margins + k;
    size_t slot = window_start(fitted, sizes.cells) + k % WINDOW_SLOTS;
    TRY(add_dendrite(random, model, model->sequence[slot], 0, err));
  }
  for (size_t k = 0; k < steps; k++)
    TRY(add_dendrite(random, model, random_below(random, sizes.features),
                     1 + (int)random_below(random, WEIGHT_MAX), err));
  return DENDRA_OK;
}

// A chain, in which each node joins the one before it with a feature.
static dendra_status add_tree(random_source *random, dendra_model *model, probe_sizes sizes,
                              dendra_error *err) {
  for (size_t k = 0; k < sizes.parts; k++) {
    model_node node = {.x = (int32_t)random_below(random, sizes.features), .shift = TREE_SHIFT};
    node.y = k ? NODE_POP : (int32_t)random_below(random, sizes.features);
    for (size_t i = 0; i < NODE_COEFFICIENTS; i++) node.k[i] = (int16_t)random_bits(random);
    TRY(model_add_node(model, node, err));
  }
  return DENDRA_OK;
}

// The windows move on through the features, eight at a time.
static dendra_status add_sequence(dendra_model *model, probe_sizes sizes, dendra_error *err) {
  size_t length = window_start(sizes.classes * sizes.parts, sizes.cells) + WINDOW_SLOTS;
  if (!(model->sequence = calloc(length, sizeof *model->sequence))) return fail_memory(err);
  model->sequence_length = length;
  for (size_t slot = 0; slot < length; slot++)
    model->sequence[slot] =
        (uint16_t)(slot * sizes.features / WINDOW_SLOTS / length * WINDOW_SLOTS +
                   slot % WINDOW_SLOTS);
  return DENDRA_OK;
}

static dendra_status fill_model(random_source *random, probe_sizes sizes, dendra_model *model,
                                dendra_error *err) {
  bool trees = sizes.engine == DENDRA_ENGINE_TREE;
  char name[NAME_BYTES];
  model->engine = sizes.engine;
  for (size_t f = 0; f < sizes.features; f++) {
    text_format(name, sizeof name, "f%zu", f);
    if (!(model->features[f].name = strdup(name))) return fail_memory(err);
  }
  if (!trees) TRY(add_sequence(model, sizes, err));
  for (size_t c = 0; c < sizes.classes; c++) {
    text_format(name, sizeof name, "c%zu", c);
    TRY(model_add_neuron(model, name, (model_neuron){.soma = trees ? SOMA_TREE : SOMA_VOTE}, err));
    TRY((trees ? add_tree : add_votes)(random, model, sizes, err));
  }
  return model_finish(model, err);
}

dendra_status probe_model(random_source *random, probe_sizes sizes, dendra_model **out,
                          dendra_error *err) {
  TRY(model_create("probe", sizes.features, out, err));
  dendra_status status = fill_model(random, sizes, *out, err);
  if (status == DENDRA_OK) return DENDRA_OK;
  dendra_model_free(*out);
  *out = NULL;
  return status;
}

// Random codes would leave most trained dendrites silent.
static void make_row(random_source *random, const dendra_model *model, uint8_t *codes) {
  for (size_t f = 0; f < model->feature_count; f++) {
    const model_feature *feature = &model->features[f];
    codes[f] =
        (uint8_t)(feature->lowest + random_below(random, feature->highest - feature->lowest + 1));
  }
  if (!model->dendrite_count) return;
  const model_dendrite *box = &model->dendrites[random_below(random, model->dendrite_count)];
  for (size_t p = 0; p < box->pair_count; p++) {
    model_pair pair = model->pairs[box->first_pair + p];
    if (pair.input < model->feature_count)
      codes[pair.input] = (uint8_t)((MAX(pair.lo, 0) + MIN(pair.hi, CODE_MAX)) / 2);
  }
}

dendra_status probe_rows_create(random_source *random, const dendra_model *model, size_t count,
                                probe_rows *out, dendra_error *err) {
  size_t width = model->feature_count;
  uint8_t *codes = calloc(count, width), *inputs = calloc(model_input_count(model), 1);
  int32_t *scores = calloc(model->class_count, sizeof *scores);
  *out = (probe_rows){.rows = {codes, DENDRA_CODES, count, width, (ptrdiff_t)width, 1},
                      .wanted = calloc(count, sizeof *out->wanted),
                      .got = calloc(count, sizeof *out->got)};
  bool allocated = codes && inputs && scores && out->wanted && out->got;
  for (size_t row = 0; allocated && row < count; row++) {
    make_row(random, model, codes + row * width);
    memcpy(inputs, codes + row * width, width);
    out->wanted[row] = reference_classify(model, inputs, scores);
  }
  free(inputs);
  free(scores);
  return allocated ? DENDRA_OK : fail_memory(err);
}

void probe_rows_release(probe_rows *probe) {
  free((void *)probe->rows.data);
  free(probe->wanted);
  free(probe->got);
}

size_t probe_next_wrong(const probe_rows *probe, size_t row) {
  for (; row < probe->rows.count; row++) {
    dendra_answer got = probe->got[row], wanted = probe->wanted[row];
    if (got.nearest != wanted.nearest || got.score != wanted.score ||
        got.accepted != wanted.accepted)
      break;
  }
  return row;
}
