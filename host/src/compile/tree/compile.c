// A tree model as passes of the tree engine. Each pass is a run of whole trees.
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#include "compile/engine.h"
#include "compile/inputs.h"
#include "compile/tree/schedule.h"
#include "dendra_tree_defs.h"
#include "support/bytes.h"
#include "support/error.h"

enum { RECORD_BYTES = TREE_WORD_BYTES + TREE_ADDRESS_BYTES, SCORE_BYTES = 2, SCORE_BIAS = 1 << 15 };

typedef struct {
  const dendra_model *model;
  const engine_shape *shape;
  input_set inputs;
  schedule order;
  dendra_error *err;
} compiler;

static void add_input(compiler *self, int32_t operand) {
  if (operand != NODE_POP) input_set_add(&self->inputs, (uint16_t)operand);
}

static void add_inputs(compiler *self, const model_neuron *tree) {
  for (size_t n = 0; n < tree->node_count; n++) {
    add_input(self, self->model->nodes[tree->first_node + n].x);
    add_input(self, self->model->nodes[tree->first_node + n].y);
  }
}

static void choose_inputs(compiler *self, const model_neuron *trees, size_t count) {
  input_set_clear(&self->inputs);
  for (size_t t = 0; t < count; t++) add_inputs(self, &trees[t]);
  input_set_sort(&self->inputs);
}

// How many trees would fit if no step were idle; at least 1.
static size_t most_trees(compiler *self, size_t first) {
  size_t count = 0, nodes = 0;
  input_set_clear(&self->inputs);
  while (count < MIN(self->model->neuron_count - first, self->shape->classes)) {
    const model_neuron *tree = &self->model->neurons[first + count];
    add_inputs(self, tree);
    nodes += tree->node_count;
    if (nodes > self->shape->depth || self->inputs.count > self->shape->features) break;
    count++;
  }
  return MAX(count, 1);
}

// Schedules as many trees as fit, and chooses their inputs.
static dendra_status fit_trees(compiler *self, size_t first, size_t *count) {
  const model_neuron *trees = &self->model->neurons[first];
  size_t depth = self->shape->depth;
  for (*count = most_trees(self, first);; *count = MAX(*count * depth / self->order.length, 1)) {
    free(self->order.steps);
    TRY(schedule_trees(self->model, first, *count, &self->order, self->err));
    if (self->order.length <= depth) break;
    if (*count == 1)
      return fail(self->err, DENDRA_ELIMIT,
                  "the tree of \"%s\" takes %zu steps, and the engine holds %zu", trees->name,
                  self->order.length, depth);
  }
  choose_inputs(self, trees, *count);
  if (self->inputs.count <= self->shape->features) return DENDRA_OK;
  return fail(self->err, DENDRA_ELIMIT,
              "the tree of \"%s\" reads %zu features, and the engine holds %u", trees->name,
              self->inputs.count, self->shape->features);
}

static void write_record(uint8_t *record, uint32_t address, uint32_t word) {
  bytes_write(bytes_write(record, word, TREE_WORD_BYTES), address, TREE_ADDRESS_BYTES);
}

static uint32_t operand_field(const compiler *self, int32_t operand, uint8_t from_register) {
  return operand == NODE_POP ? 1U << TREE_REGISTER_BIT | from_register
                             : input_set_place(&self->inputs, (uint16_t)operand);
}

static void write_step(const compiler *self, size_t index, uint8_t *weights) {
  schedule_step step = self->order.steps[index];
  uint32_t words[TREE_STEP_WORDS] = {(uint32_t)step.target << TREE_TARGET_AT};
  if (step.node) {
    words[0] |= operand_field(self, step.node->x, step.x_register) << TREE_X_AT |
                operand_field(self, step.node->y, step.y_register) << TREE_Y_AT |
                (uint32_t)step.node->shift << TREE_SHIFT_AT;
    for (int i = 0; i < NODE_COEFFICIENTS; i++)
      words[1 + i / 2] |= (uint32_t)(uint16_t)step.node->k[i] << (i % 2 * 2 * CHAR_BIT);
  }
  for (size_t w = 0; w < TREE_STEP_WORDS; w++) {
    size_t address = index * TREE_STEP_WORDS + w;
    write_record(weights + address * RECORD_BYTES, address, words[w]);
  }
}

static void write_mode(engine_pass *pass, engine_form form, size_t answer_size) {
  engine_mode *mode = &pass->modes[form];
  *mode = (engine_mode){.size = RECORD_BYTES, .answer_size = answer_size};
  write_record(mode->bytes, 1U << TREE_SETTINGS_BIT,
               (pass->row_size - 1) << TREE_LAST_FEATURE_AT |
                   (pass->piece_count - 1) << TREE_LAST_CLASS_AT |
                   (form == ENGINE_TOTALS) << TREE_ALL_SCORES_AT);
}

static dendra_status write_pass(const compiler *self, size_t first, size_t count,
                                engine_pass *pass) {
  if (!pass) return fail_memory(self->err);
  pass->weight_size = self->order.length * TREE_STEP_WORDS * RECORD_BYTES;
  pass->row_size = self->inputs.count;
  pass->piece_count = count;
  pass->weights = malloc(pass->weight_size);
  pass->inputs = calloc(pass->row_size, sizeof *pass->inputs);
  pass->pieces = calloc(count, sizeof *pass->pieces);
  if (!pass->weights || !pass->inputs || !pass->pieces) return fail_memory(self->err);

  for (size_t step = 0; step < self->order.length; step++) write_step(self, step, pass->weights);
  for (size_t i = 0; i < pass->row_size; i++) pass->inputs[i] = self->inputs.items[i];
  for (size_t t = 0; t < count; t++)
    pass->pieces[t] = (engine_piece){
        .kind = PIECE_SUM, .neuron = first + t, .ends_neuron = true, .bias = SCORE_BIAS};
  write_mode(pass, ENGINE_TOTALS, count * SCORE_BYTES);
  if (count == self->model->neuron_count) write_mode(pass, ENGINE_WINNER, ANSWER_BYTES);
  return DENDRA_OK;
}

static dendra_status write_passes(compiler *self, engine_plan *plan) {
  for (size_t first = 0, count; first < self->model->neuron_count; first += count) {
    TRY(fit_trees(self, first, &count));
    TRY(write_pass(self, first, count, engine_add_pass(plan)));
  }
  return DENDRA_OK;
}

dendra_status tree_compile(const dendra_model *model, const engine_shape *shape, engine_plan *plan,
                           dendra_error *err) {
  compiler self = {.model = model, .shape = shape, .err = err};
  dendra_status status = input_set_create(model, &self.inputs, err);
  if (status == DENDRA_OK) status = write_passes(&self, plan);
  input_set_release(&self.inputs);
  free(self.order.steps);
  return status;
}
