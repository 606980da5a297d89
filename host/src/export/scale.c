// Chooses how each column becomes an integer. Whole numbers that fit stay as they are. Any other
// column gets the largest round scale under which the integers still reach past its outermost cuts,
// which are the guard's. Round scales carry short decimals without loss.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "export/export.h"
#include "model/reference.h"
#include "support/error.h"
#include "support/text.h"

enum { POWER_LIMIT = 300 }; // of ten; a cut beyond it only stops the infinities

static bool has_span(const model_feature *feature) {
  return feature->span.low <= feature->span.high;
}

static bool has_only_steps(const dendra_model *model) {
  return model->step_count && !model->margin_count;
}

static dendra_span widened(dendra_span span, double value) {
  if (fabs(value) > pow(10, POWER_LIMIT)) return span;
  return (dendra_span){fmin(span.low, value), fmax(span.high, value)};
}

static dendra_span with_cuts(const export_job *job, size_t column, dendra_span span) {
  FOR_FEATURES_OF(job, column, f) {
    const model_feature *feature = &job->model->features[f];
    for (size_t c = 0; c < feature->cut_count; c++) span = widened(span, feature->cuts[c]);
  }
  return span;
}

// ---- Models that do not record their training values ----

// A typed bound has a code to itself.
static bool is_bound(const model_feature *feature, size_t cut) {
  return cut + 1 < feature->cut_count &&
         feature->cuts[cut + 1] == nextafter(feature->cuts[cut], INFINITY);
}

static bool bounds_are_whole(const model_feature *feature) {
  for (size_t c = 0; c < feature->cut_count; c++)
    if (is_bound(feature, c) && feature->cuts[c] != floor(feature->cuts[c])) return false;
  return true;
}

static dendra_span outer_bounds(const model_feature *feature, dendra_span otherwise) {
  dendra_span span = {INFINITY, -INFINITY};
  for (size_t c = 0; c < feature->cut_count; c++)
    if (is_bound(feature, c)) span = widened(span, feature->cuts[c]);
  return span.low <= span.high ? span : otherwise;
}

// A decision tree cuts whole numbers at one of them, or midway between two.
static bool cuts_are_halves(const export_job *job, size_t column) {
  FOR_FEATURES_OF(job, column, f) {
    const model_feature *feature = &job->model->features[f];
    for (size_t c = 0; c < feature->cut_count; c++)
      if (fabs(remainder(feature->cuts[c], 0.5)) > 1e-6 * fabs(feature->cuts[c]) + 1e-30)
        return false;
  }
  return true;
}

static bool levels_are_whole(const model_feature *feature) {
  for (size_t l = 0; l < feature->level_count; l++) {
    uint8_t level = feature->levels[l];
    if (level <= feature->first_code || level == feature->missing_code) continue;
    size_t cut = MIN(level - feature->first_code, (int)feature->cut_count);
    if (cut && reference_code(feature, ceil(feature->cuts[cut - 1])) != level) return false;
  }
  return true;
}

static bool holds_whole_numbers(const export_job *job, size_t column, dendra_span span) {
  const model_feature *feature = &job->model->features[column];
  if (feature->category_count) return true;
  if (has_span(feature)) return feature->whole;
  if (model_is_typed(job->model)) return bounds_are_whole(feature);
  if (has_only_steps(job->model)) return cuts_are_halves(job, column);
  return feature->level_count ? levels_are_whole(feature) : span.high - span.low >= LEVELS_MAX;
}

static dendra_span ordinary_span(const export_job *job, size_t column) {
  const model_feature *feature = &job->model->features[column];
  if (has_span(feature) && !feature->category_count) return feature->span;
  dendra_span span = dendra_model_feature_span(job->model, column);
  if (feature->category_count) return span;
  if (model_is_typed(job->model)) return outer_bounds(feature, span);
  if (has_only_steps(job->model)) {
    dendra_span cuts = with_cuts(job, column, (dendra_span){INFINITY, -INFINITY});
    return cuts.low <= cuts.high ? (dendra_span){cuts.low - 1, cuts.high + 1} : span;
  }
  double step = (span.high - span.low) / 128; // this span ends up to a code outside the values
  return (dendra_span){span.low + step, span.high - step};
}

// ---- The choice ----

// Where no guard ends the column, later values may lie well outside those of training.
static dendra_span needed_span(const export_job *job, size_t column, dendra_span ordinary) {
  enum { MOST_GRADED_WIDTHS = 12 };
  const model_feature *feature = &job->model->features[column];
  dendra_span span = with_cuts(job, column, ordinary);
  double width = ordinary.high - ordinary.low;
  if (feature->lowest <= feature->first_code) span = widened(span, ordinary.low - width);
  if (feature->highest >= feature->first_code + feature->cut_count)
    span = widened(span, ordinary.high + width);
  // The grades of a guard that can widen reach so far that they would take all the integers.
  if (job->model->learning.widest && width > 0)
    span = (dendra_span){fmax(span.low, ordinary.low - MOST_GRADED_WIDTHS * width),
                         fmin(span.high, ordinary.high + MOST_GRADED_WIDTHS * width)};
  // Doubles cannot tell integers apart in a span much narrower than this.
  double least_width = fmax(fabs(span.low), fabs(span.high)) * 1e-6;
  return span.high > span.low ? span : widened(span, span.high + (least_width ? least_width : 1));
}

static double decimal(double digits, int power) {
  char text[64];
  text_format(text, sizeof text, "%.0fe%d", digits, power);
  return text_number(text);
}

static double rounded(const export_column *column, double value) {
  return round((value - column->offset) * column->scale);
}

// With two integers to spare at each end, for values beyond the span and for a gap.
static bool reaches_past(const export_job *job, const export_column *column, dendra_span span) {
  return rounded(column, span.low) > (double)job->range.least + 1 &&
         rounded(column, span.high) < (double)job->range.most - 1;
}

// Tries 0, and then ever less round offsets that bring the span to the middle of the integers.
static bool find_offset(const export_job *job, export_column *column, dendra_span span) {
  column->offset = 0;
  double middle = (double)(job->range.least + job->range.most) / 2;
  double ideal = span.low / 2 + span.high / 2 - middle / column->scale;
  int power = (int)ceil(log10(fabs(ideal) + 1 / column->scale));
  for (; !reaches_past(job, column, span); power--) {
    if (decimal(1, power) * column->scale < 1) return false;
    column->offset = decimal(round(ideal / decimal(1, power)), power) + 0.0; // never -0
  }
  return true;
}

static bool find_scale(const export_job *job, export_column *column, dendra_span span, bool whole) {
  static const int digits[] = {5, 2, 1};
  double most = (double)(job->range.most - job->range.least) / (span.high - span.low);
  most = fmin(most, 1e14 / fmax(fabs(span.low), fabs(span.high)));
  most = fmin(most, whole ? 1 : pow(10, POWER_LIMIT));
  for (int power = (int)floor(log10(most)), last = power - 2; power >= last; power--)
    for (size_t d = 0; d < sizeof digits / sizeof *digits; d++) {
      column->scale = decimal(digits[d], power);
      if (column->scale <= most && find_offset(job, column, span)) return true;
    }
  return false;
}

// The share of the cuts inside the span that rounding merges with a neighbour.
static double lost_share(const export_job *job, size_t column, dendra_span span, bool whole) {
  size_t distinct = 0, lost = 0;
  FOR_FEATURES_OF(job, column, f) {
    const model_feature *feature = &job->model->features[f];
    double before = span.low;
    for (size_t c = 0; job->model->input_used[f] && c < feature->cut_count; c++) {
      double cut = whole ? ceil(feature->cuts[c]) : feature->cuts[c];
      if (cut <= nextafter(before, INFINITY) || cut > span.high) continue;
      if (model_is_typed(job->model) && !is_bound(feature, c)) continue;
      distinct++;
      lost += export_first_integer(job, column, cut) == export_first_integer(job, column, before);
      before = cut;
    }
  }
  return distinct ? (double)lost / (double)distinct : 0;
}

// An offset is one more step for the sender, so a smaller scale that needs none is taken instead,
// if that is not much smaller and loses no further code.
static void avoid_offset(export_job *job, size_t column, dendra_span span) {
  enum { MOST_LOSS = 5 };
  export_column *self = &job->columns[column], best = *self;
  double lost = lost_share(job, column, span, false);
  dendra_span needed = needed_span(job, column, span);
  double reach = fmax(-needed.low, needed.high);
  bool found = find_scale(job, self,
                          (dendra_span){job->range.least < 0 ? -reach : needed.low, reach}, false);
  if (!found || self->offset != 0 || self->scale * MOST_LOSS < best.scale ||
      lost_share(job, column, span, false) > lost)
    *self = best;
}

static dendra_status refuse(const export_job *job, size_t column, dendra_span span,
                            dendra_error *err) {
  return fail(err, DENDRA_ELIMIT,
              "feature \"%s\" runs from %g to %g, and integers of %u bits cannot tell its codes "
              "apart; %s",
              job->model->features[column].name, span.low, span.high, job->options.bits,
              job->options.as == DENDRA_AS_LOGIC ? "give more --bits, or use --input codes"
                                                 : "train on its logarithm, or use --input codes");
}

static int64_t clamped(const export_job *job, double integer) {
  return (int64_t)fmin(fmax(integer, (double)job->range.least), (double)job->range.most);
}

static dendra_status choose_scale(export_job *job, size_t column, dendra_error *err) {
  export_column *self = &job->columns[column];
  dendra_span span = ordinary_span(job, column);
  bool whole = holds_whole_numbers(job, column, span);
  self->scale = 1;
  bool fits =
      round(span.low) >= (double)job->range.least && round(span.high) <= (double)job->range.most;
  if (!job->model->front && (!whole || !fits)) {
    bool words = job->model->features[column].category_count;
    bool found = !words && find_scale(job, self, needed_span(job, column, span), whole);
    if (found && self->offset != 0 && !whole) avoid_offset(job, column, span);
    if (!export_takes_codes(job) && (!found || lost_share(job, column, span, whole) > 0.5))
      return refuse(job, column, span, err);
  }
  self->ordinary = (integer_range){clamped(job, rounded(self, span.low)),
                                   clamped(job, rounded(self, span.high))};
  return DENDRA_OK;
}

static void note_scales(const export_job *job) {
  size_t count = 0, first = 0;
  for (size_t c = job->model->column_count; c-- > 0;) {
    if (job->columns[c].scale == 1 && job->columns[c].offset == 0) continue;
    count++;
    first = c;
  }
  if (!count) return;
  monitor_note(&job->options.monitor,
               "send each value as round((value - offset) * scale): names.json has these for %zu "
               "of the %zu features, such as scale %g and offset %g for \"%s\"",
               count, job->model->column_count, job->columns[first].scale,
               job->columns[first].offset, job->model->features[first].name);
}

dendra_status export_choose_scales(export_job *job, dendra_error *err) {
  for (size_t column = 0; column < job->model->column_count; column++) {
    TRY(choose_scale(job, column, err));
    if (!export_takes_codes(job) && !job->model->front) export_find_specials(job, column);
  }
  if (!export_takes_codes(job)) note_scales(job);
  return DENDRA_OK;
}
