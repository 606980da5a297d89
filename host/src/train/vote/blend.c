#include "train/vote/blend.h"

#include <sys/param.h>

#include "support/portable_math.h"

enum {
  SHARE_STEPS = 10, // the steps' share is tried in tenths; margins keep one, to notice strangers
  MOST_NEWTON_STEPS = 12
};

static const double GAIN_PRIOR = 2; // rows' worth of belief that the logits need no scaling
static const double LEAST_GAIN = 0.05;
static const double SETTLED = 0.02; // a step of Newton's that changes the gain by less is the last
// The most that one row can lose, so that no lone row decides between candidates.
static const double MOST_ROW_LOSS = 9.2;

// A loss, and its derivatives by a gain that scales all logits.
typedef struct {
  double loss, slope, curvature;
} loss_curve;

static loss_curve number_loss(const blend *mix, const held_outputs *outputs, size_t first,
                              double target, double gain) {
  double estimate =
      blend_logit(mix, outputs, first + SOMA_UP) - blend_logit(mix, outputs, first + SOMA_DOWN);
  double residual = gain * estimate - target;
  return (loss_curve){residual * residual / 2, residual * estimate, estimate * estimate};
}

static loss_curve class_loss(const blend *mix, const held_outputs *outputs, size_t first,
                             size_t classes, size_t label, double gain) {
  double right = blend_logit(mix, outputs, first + label), top = 0;
  for (size_t c = 0; c < classes; c++) top = MAX(top, blend_logit(mix, outputs, first + c) - right);
  double sum = 0, mean = 0, square = 0;
  for (size_t c = 0; c < classes; c++) {
    double lead = blend_logit(mix, outputs, first + c) - right;
    double odds = portable_exp(gain * (lead - top));
    sum += odds;
    mean += odds * lead;
    square += odds * lead * lead;
  }
  mean /= sum;
  double loss = gain * top + portable_log(sum);
  if (loss > MOST_ROW_LOSS) return (loss_curve){.loss = MOST_ROW_LOSS};
  return (loss_curve){loss, mean, square / sum - mean * mean};
}

static loss_curve mean_loss(const held_rows *held, const held_outputs *outputs, const blend *mix,
                            double gain) {
  const coded_table *table = held->table;
  loss_curve sum = {0};
  double all = 0;
  for (size_t i = 0; i < held->count; i++) {
    size_t row = held->rows[i], first = i * table->classes;
    loss_curve one =
        table->goals.targets
            ? number_loss(mix, outputs, first, table->goals.targets[row], gain)
            : class_loss(mix, outputs, first, table->classes, label_of(table, row), gain);
    double weight = table->goals.weights[row];
    sum = (loss_curve){sum.loss + weight * one.loss, sum.slope + weight * one.slope,
                       sum.curvature + weight * one.curvature};
    all += weight;
  }
  return all > 0 ? (loss_curve){sum.loss / all, sum.slope / all, sum.curvature / all} : sum;
}

// Temperature scaling: finds the best gain by Newton's method, from the one given.
static blend fit_gain(const held_rows *held, const held_outputs *outputs, double share,
                      double *gain) {
  blend mix = {.margin_weight = (1 - share) * outputs->margin_scale, .step_weight = share};
  double prior = GAIN_PRIOR / (double)(held->count + 1);
  for (int step = 1;; step++) {
    loss_curve curve = mean_loss(held, outputs, &mix, *gain);
    double next = *gain - (curve.slope + prior * (1 - 1 / *gain)) /
                              (curve.curvature + prior / (*gain * *gain));
    next = MAX(MIN(MAX(next, *gain / 2), *gain * 2), LEAST_GAIN);
    if (step == MOST_NEWTON_STEPS || fabs(next - *gain) < SETTLED * *gain)
      return (blend){*gain * mix.margin_weight, *gain * mix.step_weight, curve.loss};
    *gain = next;
  }
}

blend blend_fit(const held_rows *held, const held_outputs *outputs) {
  double gain = 1;
  blend best = fit_gain(held, outputs, 0, &gain);
  for (int tenths = 1; outputs->step_logits && tenths < SHARE_STEPS; tenths++) {
    blend next = fit_gain(held, outputs, (double)tenths / SHARE_STEPS, &gain);
    if (next.loss >= best.loss) break;
    best = next;
  }
  return best;
}

static double deviation_of(const float *values, size_t count) {
  double mean = 0, squares = 0;
  for (size_t i = 0; i < count; i++) mean += values[i] / (double)count;
  for (size_t i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
  return sqrt(squares / (double)count);
}

// All steps weigh the same, so that weight is whole: its rounding would not average out.
blend blend_evenly(const held_rows *held, const held_outputs *outputs, double most_logit) {
  double scale = outputs->margin_scale;
  double even = deviation_of(outputs->margin_totals, held->count) /
                deviation_of(outputs->step_logits, held->count);
  double weight = round(fmin(fmin(even, most_logit / scale), WEIGHT_MAX));
  return (blend){scale, MAX(weight, 1) * scale, 0};
}

double blend_step_loss(const held_rows *held, const float *step_logits) {
  held_outputs outputs = {.step_logits = step_logits};
  return mean_loss(held, &outputs, &(blend){.step_weight = 1}, 1).loss;
}
