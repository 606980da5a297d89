// Chooses the parameters of dendra_core, and refuses those that its engines would refuse.
#include <sys/param.h>

#include "export/core/core.h"
#include "support/error.h"

// A memory smaller than these saves nothing, and leaves no room for a later model.
static const engine_shape usual_shapes[] = {
    [DENDRA_ENGINE_ARRAY] = {.cells = 8, .lanes = 1, .depth = 256, .features = 32, .classes = 32},
    [DENDRA_ENGINE_TREE] = {.cells = 1, .lanes = 4, .depth = 64, .features = 32, .classes = 32}};

// Takes the value asked for, or else doubles the usual *value until it is what the model needs.
static dendra_status choose(const char *name, shape_range range, unsigned asked, size_t needed,
                            unsigned *value, dendra_error *err) {
  if (needed > range.most)
    return fail(err, DENDRA_ELIMIT, "the model needs %s %zu, and the core allows %u", name, needed,
                range.most);
  if (asked && !shape_range_holds(range, asked))
    return fail(err, DENDRA_EINVAL, "for this engine, %s must be %sfrom %u to %u, not %u", name,
                range.power_of_two ? "a power of two " : "", range.least, range.most, asked);
  if (asked && asked < needed)
    return fail(err, DENDRA_ELIMIT,
                "the core must hold the model whole, so %s must be at least %zu, not %u", name,
                needed, asked);
  if (asked) *value = asked;
  while (*value < needed) *value *= 2;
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
  const shape_limits *limits = shape_limits_of(model->engine);
  size_t used = 0;
  for (size_t f = 0; f < model->feature_count; f++) used += model->input_used[f];
  *shape = usual_shapes[model->engine];
  shape->engine = model->engine;
  unsigned cells = model->engine == DENDRA_ENGINE_TREE ? 0 : asked->cells; // trees have none
  TRY(choose("cells", limits->cells, cells, 0, &shape->cells, err));
  TRY(choose("lanes", limits->lanes, asked->lanes, 0, &shape->lanes, err));
  size_t slots = least_depth(model, shape->cells);
  TRY(choose("depth", limits->depth, asked->depth, slots, &shape->depth, err));
  TRY(choose("features", limits->features, asked->features, used, &shape->features, err));
  return choose("classes", limits->classes, asked->classes, model->class_count, &shape->classes,
                err);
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

dendra_status core_compile(const export_job *job, core_export *core, dendra_error *err) {
  const dendra_export_options *options = &job->options;
  TRY((options->board ? board_shape : choose_shape)(job->model, options, &core->shape, err));
  // Only the scheduler knows how many slots are wasted.
  bool may_grow = !options->board && !options->depth;
  for (;; core->shape.depth *= 2) {
    dendra_status status = engine_compile(job->model, &core->shape, &core->plan, err);
    bool too_small = status == DENDRA_ELIMIT || core->plan.pass_count > 1 ||
                     (core->plan.pass_count && core->plan.passes->needs_room);
    if (!too_small || !may_grow ||
        core->shape.depth == shape_limits_of(job->model->engine)->depth.most)
      return status;
    engine_plan_release(&core->plan);
  }
}
