#include "compile/shape.h"

#include <sys/param.h>

#include "dendra_array_defs.h"
#include "dendra_tree_defs.h"

static const shape_limits limits[] = {
    [DENDRA_ENGINE_ARRAY] = {.cells = {1, ARRAY_MAX_CELLS, true},
                             .lanes = {1, ARRAY_MAX_LANES, false},
                             .depth = {ARRAY_MIN_DEPTH, ARRAY_MAX_DEPTH, true},
                             .features = {ARRAY_MIN_FEATURES, ARRAY_MAX_FEATURES, true},
                             .classes = {ARRAY_MIN_CLASSES, ARRAY_MAX_CLASSES, false}},
    [DENDRA_ENGINE_TREE] = {.cells = {1, 1, true},
                            .lanes = {TREE_MIN_LANES, TREE_MAX_LANES, true},
                            .depth = {TREE_MIN_DEPTH, DENDRA_MAX_NODES, true},
                            .features = {TREE_MIN_FEATURES, TREE_MAX_FEATURES, false},
                            .classes = {TREE_MIN_CLASSES, TREE_MAX_CLASSES, false}}};

const shape_limits *shape_limits_of(dendra_engine engine) { return &limits[engine]; }

bool shape_range_holds(shape_range range, unsigned value) {
  return value >= range.least && value <= range.most && (!range.power_of_two || powerof2(value));
}

bool shape_is_legal(const engine_shape *shape) {
  const shape_limits *legal = shape_limits_of(shape->engine);
  return shape_range_holds(legal->cells, shape->cells) &&
         shape_range_holds(legal->lanes, shape->lanes) &&
         shape_range_holds(legal->depth, shape->depth) &&
         shape_range_holds(legal->features, shape->features) &&
         shape_range_holds(legal->classes, shape->classes);
}
