// One input's faces, their codes, and the cuts that give values their codes.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "format/typed/typed.h"
#include "support/error.h"

enum { FACE_SPACING = 2, MIDDLE_CODE = 128 };

// Keeps distances, and sums of a few of them, finite.
static const double LONGEST_SPAN = 1e300;

// The volatiles keep the operation between the two changes of mode.
static double fma_toward(int direction, volatile double a, double b, double c) {
  int usual = fegetround();
  fesetround(direction);
  volatile double result = fma(a, b, c);
  fesetround(usual);
  return result;
}

face face_at(const axis *line, double bound, double shift) {
  if (shift == 0) return (face){.below = bound, .above = bound};
  return (face){.below = fma_toward(FE_DOWNWARD, shift, line->alpha, bound),
                .above = fma_toward(FE_UPWARD, shift, line->alpha, bound)};
}

static bool precedes(face a, face b) { return a.above < b.above || a.below < b.below; }

static size_t faces_before(const axis *line, face wanted) {
  size_t count = 0;
  while (count < line->face_count && precedes(line->faces[count], wanted)) count++;
  return count;
}

dendra_status axis_add(axis *line, face added, dendra_error *err) {
  size_t at = faces_before(line, added);
  if (at < line->face_count && !precedes(added, line->faces[at])) return DENDRA_OK;
  if (added.below >= DBL_MAX)
    return fail(err, DENDRA_ELIMIT, "too large to tell from infinity; leave the synapse unused");
  if (line->face_count == MAX_FACES)
    return fail(err, DENDRA_ELIMIT, "more than %d distinct bounds, all that 8 bits can order",
                MAX_FACES);
  face *faces = realloc(line->faces, (line->face_count + 1) * sizeof *faces);
  if (!faces) return fail_memory(err);
  memmove(faces + at + 1, faces + at, (line->face_count - at) * sizeof *faces);
  faces[at] = added;
  line->faces = faces;
  line->face_count++;
  return DENDRA_OK;
}

int axis_code(const axis *line, face wanted) {
  return line->faces[faces_before(line, wanted)].code;
}

static double alphas_from_first(const axis *line, size_t index) {
  return fmin((line->faces[index].above - line->faces[0].above) / line->alpha, LONGEST_SPAN);
}

double axis_span(const axis *line) {
  return line->face_count ? alphas_from_first(line, line->face_count - 1) : 0;
}

double axis_place(axis *line, double unit) {
  if (!line->face_count) return 0;
  double start = MIDDLE_CODE - ceil(unit * axis_span(line) / 2);
  int least = TYPED_FIRST_CODE + 1, most = CODE_MAX - 1;
  for (size_t i = 0; i < line->face_count; i++) {
    line->faces[i].code = MAX(least, (int)lround(start + unit * alphas_from_first(line, i)));
    least = line->faces[i].code + FACE_SPACING;
  }
  double least_error = INFINITY, most_error = -INFINITY;
  for (size_t i = line->face_count; i-- > 0;) {
    line->faces[i].code = MIN(most, line->faces[i].code);
    most = line->faces[i].code - FACE_SPACING;
    double error = line->faces[i].code - unit * alphas_from_first(line, i);
    least_error = fmin(least_error, error);
    most_error = fmax(most_error, error);
  }
  return most_error - least_error;
}

// The least value that gets `code`, which lies above the previous face's and up to the next one's.
// Past the outer faces, where either is NULL, the codes go on at the grid's pace.
static double code_start(const face *previous, const face *next, int code, double step) {
  double least = previous ? nextafter(previous->below, INFINITY) : -DBL_MAX;
  double most = next ? next->above : DBL_MAX;
  if (previous && code == previous->code + 1) return least;
  if (next && code == next->code) return most;

  double edge = code - 0.5, start = 0;
  if (previous && next) {
    double share = (edge - previous->code) / (next->code - previous->code);
    start = 2 * (previous->above / 2 + (next->above / 2 - previous->above / 2) * share);
  } else if (previous) {
    start = previous->above + (edge - previous->code) * step;
  } else if (next) {
    start = next->above + (edge - next->code) * step;
  }
  return fmin(fmax(start, least), most);
}

dendra_status axis_cut(const axis *line, double unit, model_feature *feature, dendra_error *err) {
  feature->first_code = feature->lowest = TYPED_FIRST_CODE;
  feature->highest = CODE_MAX;
  feature->missing_code = 0;
  if (!line->face_count) return DENDRA_OK;

  feature->cuts = malloc((CODE_MAX - TYPED_FIRST_CODE) * sizeof *feature->cuts);
  if (!feature->cuts) return fail_memory(err);
  size_t passed = 0;
  for (int code = TYPED_FIRST_CODE + 1; code <= CODE_MAX; code++) {
    const face *previous = passed ? &line->faces[passed - 1] : NULL;
    const face *next = passed < line->face_count ? &line->faces[passed] : NULL;
    feature->cuts[feature->cut_count++] = code_start(previous, next, code, line->alpha / unit);
    passed += next && code == next->code;
  }
  return DENDRA_OK;
}
