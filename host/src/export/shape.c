// Chooses the parameters of dendra_core, and refuses those that its engines would refuse.
#include <sys/param.h>

#include "dendra_array_defs.h"
#include "dendra_tree_defs.h"
#include "export/export.h"
#include "support/error.h"

typedef struct {
  unsigned least, most;
  unsigned usual; // a memory smaller than this saves nothing, and leaves no room for a later model
  bool power_of_two;
} parameter_rule;

typedef struct {
  parameter_rule cells, lanes, depth, features, classes;
} shape_rules;

static const shape_rules engine_rules[] = {
    [DENDRA_ENGINE_ARRAY] = {.cells = {1, 8, 8, true},
                             .lanes = {1, ARRAY_MAX_LANES, 1, false},
                             .depth = {ARRAY_MIN_DEPTH, ARRAY_MAX_DEPTH, 256, true},
                             .features = {8, ARRAY_MAX_FEATURES, 32, true},
                             .classes = {2, ARRAY_MAX_CLASSES, 32, false}},
    [DENDRA_ENGINE_TREE] = {.cells = {1, 1, 1, true},
                            .lanes = {4, 256, 4, true},
                            .depth = {32, DENDRA_MAX_NODES, 64, true},
                            .features = {2, 1 << TREE_REGISTER_BIT, 32, false},
                            .classes = {2, 256, 32, false}}};

// Takes the value asked for, or else doubles the usual one until it is what the model needs.
static dendra_status choose(const char *name, parameter_rule rule, unsigned asked, size_t needed,
                            unsigned *value, dendra_error *err) {
  if (needed > rule.most)
    return fail(err, DENDRA_ELIMIT, "the model needs %s %zu, and the core allows %u", name, needed,
                rule.most);
  if (asked && (asked < rule.least || asked > rule.most || (rule.power_of_two && !powerof2(asked))))
    return fail(err, DENDRA_EINVAL, "for this engine, %s must be %sfrom %u to %u, not %u", name,
                rule.power_of_two ? "a power of two " : "", rule.least, rule.most, asked);
  if (asked && asked < needed)
    return fail(err, DENDRA_ELIMIT,
                "the core must hold the model whole, so %s must be at least %zu, not %u", name,
                needed, asked);
  *value = asked ? asked : rule.usual;
  while (!asked && *value < needed) *value *= 2;
  return DENDRA_OK;
}

// The array slices a dendrite with more pairs than half its depth, and only a host can join slices.
static size_t least_depth(const dendra_model *model, unsigned cells) {
  size_t slots = model->pair_count / cells + model->node_count;
  for (size_t d = 0; d < model->dendrite_count; d++)
    slots = MAX(slots, 2 * (size_t)model->dendrites[d].pair_count);
  return slots;
}

static dendra_status choose_shape(const dendra_model *model, const dendra_export_options *asked,
                                  engine_shape *shape, dendra_error *err) {
  const shape_rules *rules = &engine_rules[model->engine];
  dendra_model_info info = dendra_model_get_info(model);
  shape->engine = model->engine;
  unsigned cells = model->engine == DENDRA_ENGINE_TREE ? 0 : asked->cells; // trees have none
  TRY(choose("cells", rules->cells, cells, 0, &shape->cells, err));
  TRY(choose("lanes", rules->lanes, asked->lanes, 0, &shape->lanes, err));
  size_t slots = least_depth(model, shape->cells);
  TRY(choose("depth", rules->depth, asked->depth, slots, &shape->depth, err));
  TRY(choose("features", rules->features, asked->features, info.used_features, &shape->features,
             err));
  return choose("classes", rules->classes, asked->classes, info.classes, &shape->classes, err);
}

static dendra_status board_shape(const dendra_model *model, const dendra_export_options *asked,
                                 engine_shape *shape, dendra_error *err) {
  if (asked->cells || asked->lanes || asked->depth || asked->features || asked->classes)
    return fail(err, DENDRA_EINVAL, "a board fixes cells, lanes, depth, features and classes");
  const design *found;
  TRY(design_find(asked->board, model->engine, &found, err));
  *shape = found->shape;
  return DENDRA_OK;
}

dendra_status export_compile(export_job *job, const dendra_export_options *options,
                             dendra_error *err) {
  TRY((options->board ? board_shape : choose_shape)(job->model, options, &job->shape, err));
  // Only the scheduler knows how many slots are wasted.
  bool may_grow = !options->board && !options->depth;
  for (;; job->shape.depth *= 2) {
    dendra_status status = engine_compile(job->model, &job->shape, &job->plan, err);
    bool too_small = status == DENDRA_ELIMIT || job->plan.pass_count > 1;
    if (!too_small || !may_grow || job->shape.depth == engine_rules[job->shape.engine].depth.most)
      return status;
    engine_plan_release(&job->plan);
  }
}
