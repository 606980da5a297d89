// Picks the two features that show the most.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../cli.h"
#include "scene.h"

enum { TARGET_BANDS = 8 }; // the classes that a target is cut into
static const double IMPORTANCE_WEIGHT = 0.25;

// Sums over points of a candidate feature, y, and of the one already taken, x.
typedef struct {
  double count, x, y, xx, xy, yy;
} moments;

static void add_point(moments *sums, double x, double y) {
  *sums = (moments){sums->count + 1,  sums->x + x,      sums->y + y,
                    sums->xx + x * x, sums->xy + x * y, sums->yy + y * y};
}

// Adds the sums of squares about the group's own mean.
static void add_scatter(moments *scatter, const moments *group) {
  if (group->count == 0) return;
  scatter->xx += group->xx - group->x * group->x / group->count;
  scatter->xy += group->xy - group->x * group->y / group->count;
  scatter->yy += group->yy - group->y * group->y / group->count;
}

// What is left of y's scatter once x has explained what it can.
static double residual(const moments *scatter) {
  return scatter->yy - (scatter->xx > 0 ? scatter->xy * scatter->xy / scatter->xx : 0);
}

static size_t group_count(const scene *self) {
  return scene_estimates(self) ? TARGET_BANDS : self->info.classes;
}

static size_t group_of(const scene *self, const point *each) {
  if (!scene_estimates(self)) return each->class_index;
  if (isnan(each->target)) return NO_CLASS;
  return (size_t)fmin(span_share(self->points.targets, each->target) * TARGET_BANDS,
                      TARGET_BANDS - 1);
}

// The share of the feature's scatter, beyond the taken one's, that the classes account for. A near
// copy of the taken feature would crowd the points on a line, so it counts for little.
static double merit(const scene *self, size_t feature, size_t taken, moments *groups) {
  moments all = {0}, total = {0}, within = {0};
  memset(groups, 0, group_count(self) * sizeof *groups);
  for (size_t p = 0; p < self->points.count; p++) {
    double x = taken == NO_FEATURE ? 0 : point_value(self, p, taken);
    double y = point_value(self, p, feature);
    size_t group = group_of(self, &self->points.items[p]);
    if (!isfinite(x) || !isfinite(y) || group == NO_CLASS) continue;
    add_point(&groups[group], x, y);
    add_point(&all, x, y);
  }
  add_scatter(&total, &all);
  for (size_t g = 0; g < group_count(self); g++) add_scatter(&within, &groups[g]);
  double importance = IMPORTANCE_WEIGHT * dendra_model_importance(self->model, feature);
  if (all.count == 0) return importance;
  if (!(residual(&total) > 0)) return 0;
  return (1 - residual(&within) / residual(&total) + importance) * residual(&total) / total.yy;
}

dendra_status axes_best_feature(const scene *self, const bool *held, size_t taken, size_t *best,
                                dendra_error *err) {
  moments *groups = calloc(group_count(self), sizeof *groups);
  if (!groups) return fail_memory(err);
  *best = taken == 0;
  double most = -1;
  for (size_t f = 0; f < self->info.features; f++) {
    double found = f == taken || held[f] ? -1 : merit(self, f, taken, groups);
    if (found > most) most = found, *best = f;
  }
  free(groups);
  return DENDRA_OK;
}
