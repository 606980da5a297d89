// A model's features, from the most important down.
#pragma once

#include "dendra.h"

typedef struct {
  size_t feature;
  double share; // 0 before the first
} importance_cursor;

// Moves to the next feature, from a cursor of zeros. False when none is left that counts at all.
static inline bool importance_next(const dendra_model *model, importance_cursor *cursor) {
  importance_cursor next = {0};
  for (size_t f = 0; dendra_model_feature_name(model, f); f++) {
    double share = dendra_model_importance(model, f);
    bool follows = cursor->share == 0 || share < cursor->share ||
                   (share == cursor->share && f > cursor->feature);
    if (follows && share > next.share) next = (importance_cursor){f, share};
  }
  *cursor = next;
  return next.share > 0;
}
