#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "model/reference.h"
#include "train/front/front.h"

// Beyond the training range, runs of codes grow longer. The guard takes a level on either side.
static const int outer_steps[] = {1, 4};
enum {
  OUTER_RUNS = sizeof outer_steps / sizeof *outer_steps + 1,
  INNER_RUNS = FRONT_LEVELS - 2 * OUTER_RUNS - 2,
  OUTERMOST_STEPS = 7 // where the last run's code lies
};

// The first code of each run, from the second run on, and the two codes that stand for the rest.
typedef struct {
  int starts[INNER_RUNS + 2 * OUTER_RUNS - 1];
  int least, greatest;
} runs;

static runs place_runs(const model_feature *feature) {
  int low = reference_code(feature, feature->span.low);
  int end = reference_code(feature, feature->span.high) + 1;
  int step = howmany(end - low, INNER_RUNS), count = 0;
  runs placed = {.least = low - OUTERMOST_STEPS * step, .greatest = end + OUTERMOST_STEPS * step};
  for (int i = OUTER_RUNS - 2; i >= 0; i--) placed.starts[count++] = low - outer_steps[i] * step;
  for (int i = 0; i <= INNER_RUNS; i++) placed.starts[count++] = low + i * (end - low) / INNER_RUNS;
  for (int i = 0; i < OUTER_RUNS - 1; i++) placed.starts[count++] = end + outer_steps[i] * step;
  return placed;
}

// Each accepted code becomes the middle one of its run.
static void map_codes(const model_feature *feature, int first, int last, int merged[CODE_MAX + 1]) {
  runs placed = place_runs(feature);
  size_t count = sizeof placed.starts / sizeof *placed.starts, run = 0;
  int lowest = MAX(feature->lowest, first), highest = MIN(feature->highest, last);
  for (int code = first; code <= last; code++) {
    while (run < count && placed.starts[run] <= code) run++;
    int from = run ? placed.starts[run - 1] : 0;
    int to = run < count ? placed.starts[run] - 1 : CODE_MAX;
    int middle = !run ? placed.least : run == count ? placed.greatest : (from + to + 1) / 2;
    middle = MIN(MAX(middle, MAX(from, lowest)), MIN(to, highest));
    merged[code] = code < lowest || code > highest ? code : middle;
  }
}

// A repeated cut skips the codes that no longer occur. Values are whole, so the cuts can be too.
void levels_merge(dendra_model *model, size_t f) {
  model_feature *feature = &model->features[f];
  model_feature column = *feature;
  column.span = model->features[feature->column].span;
  if (feature->cut_count < FRONT_LEVELS || column.span.low > column.span.high) return;
  int first = feature->first_code, last = first + (int)feature->cut_count, merged[CODE_MAX + 1];
  map_codes(&column, first, last, merged);

  double cuts[CODE_MAX];
  size_t count = 0;
  for (int code = first; code < last; code++)
    for (int skipped = merged[code]; skipped < merged[code + 1]; skipped++)
      cuts[count++] = ceil(feature->cuts[code - first]);
  memcpy(feature->cuts, cuts, count * sizeof *cuts);
  feature->cut_count = count;
  feature->first_code = (uint8_t)merged[first];
  feature->level_count = 0;
}
