#include "train/front/windows.h"

#include <math.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/grow.h"
#include "support/random.h"
#include "support/rows.h"

enum {
  USUAL_WINDOWS = 1 << 12,
  MOST_WINDOWS = 1 << 17,
  MOST_OVERLAP = 32,      // windows that share a sample
  LEAST_STRETCH_PARTS = 4 // a label that lasts for less than this part of a window is passed over
};

static const double EVENT_REACH = 0.14; // of a window: how early or late an event may come

// The starts of a stretch's windows.
typedef struct {
  row_range recording;
  ptrdiff_t first, last;
  row_range rows;
  bool event;
} stretch;

typedef struct {
  window_set *set;
  stretch *stretches;
  size_t count, room;
  size_t places, skipped; // of all the stretches' starts; rows in none of them
} survey;

static bool has_gap(const dendra_table *samples, size_t row) {
  for (size_t c = 0; c < samples->rows.columns; c++)
    if (isnan(rows_value(&samples->rows, row, c))) return true;
  return false;
}

static size_t recording_end(const dendra_table *samples, size_t first) {
  size_t end = first;
  while (end < samples->rows.count && !has_gap(samples, end) &&
         (!samples->groups || samples->groups[end] == samples->groups[first]))
    end++;
  return end;
}

static size_t label_end(const dendra_table *samples, size_t first, size_t limit) {
  size_t end = first;
  while (end < limit && (!samples->labels || samples->labels[end] == samples->labels[first])) end++;
  return end;
}

// A long stretch has windows at every place within it. A short one is an event, such as a gesture,
// which may come early or late in a window.
static stretch place_windows(row_range recording, row_range rows, size_t window) {
  ptrdiff_t length = (ptrdiff_t)(rows.end - rows.first), spare = length - (ptrdiff_t)window;
  ptrdiff_t first = (ptrdiff_t)rows.first;
  ptrdiff_t reach = MIN((ptrdiff_t)((double)window * EVENT_REACH), (length - 1) / 2);
  if (spare >= 2 * reach) return (stretch){recording, first, first + spare, rows, false};
  return (stretch){recording, first + spare / 2 - reach, first + spare / 2 + reach, rows, true};
}

static dendra_status add_stretches(survey *self, row_range recording, dendra_error *err) {
  size_t window = self->set->front->window;
  for (row_range rows = {.end = recording.first}; rows.end < recording.end;) {
    rows = (row_range){rows.end, label_end(self->set->samples, rows.end, recording.end)};
    if (recording.end - recording.first < window ||
        (rows.end - rows.first) * LEAST_STRETCH_PARTS < window)
      continue;
    if (!GROW(self->stretches, self->room, self->count + 1)) return fail_memory(err);
    stretch added = self->stretches[self->count++] = place_windows(recording, rows, window);
    self->places += (size_t)(added.last - added.first) + 1;
    self->skipped -= rows.end - rows.first;
  }
  return DENDRA_OK;
}

// Windows lie close together in a short table, and hardly overlap in a long one.
static double choose_step(const survey *self) {
  double window = (double)self->set->front->window, places = (double)self->places;
  double step = fmin(fmax(places / USUAL_WINDOWS, window / MOST_OVERLAP), window);
  return fmax(fmax(step, places / MOST_WINDOWS), 1);
}

// Each start is drawn from a share of the places, so that none keeps step with a periodic signal.
static dendra_status add_windows(survey *self, dendra_error *err) {
  window_set *set = self->set;
  random_source random = {set->options->seed};
  double step = choose_step(self);
  for (size_t s = 0; s < self->count; s++) {
    const stretch *from = &self->stretches[s];
    double places = (double)(from->last - from->first + 1), count = ceil(places / step);
    if (!GROW(set->windows, set->room, set->count + (size_t)count)) return fail_memory(err);
    for (size_t i = 0; i < (size_t)count; i++) {
      double place = ((double)i + random_unit(&random)) / count * places;
      ptrdiff_t start = MIN(from->first + (ptrdiff_t)place, from->last);
      size_t middle = (size_t)MAX(start + (ptrdiff_t)set->front->window / 2, 0);
      middle = MIN(MAX(middle, from->rows.first), from->rows.end - 1);
      set->windows[set->count++] = (training_window){
          from->recording, start, middle, (uint32_t)s, random_below(&random, BEYONDS), from->event};
    }
  }
  return DENDRA_OK;
}

static dendra_status check_classes(const survey *self, dendra_error *err) {
  const dendra_table *samples = self->set->samples;
  size_t window = self->set->front->window;
  if (!self->count)
    return fail(err, DENDRA_EINVAL,
                "no recording has %zu successive samples without a gap%s; use a shorter window",
                window, samples->labels ? ", and one label for a quarter of them" : "");
  bool seen[DENDRA_MAX_CLASSES] = {0};
  for (size_t s = 0; samples->labels && s < self->count; s++)
    seen[samples->labels[self->stretches[s].rows.first]] = true;
  for (size_t c = 0; c < samples->class_count; c++)
    if (!seen[c])
      return fail(err, DENDRA_EINVAL,
                  "class '%.60s' has no window: it must last for %zu samples, in a recording of "
                  "%zu without a gap; use a shorter window",
                  samples->class_names[c], howmany(window, LEAST_STRETCH_PARTS), window);
  return DENDRA_OK;
}

static dendra_status cut(survey *self, dendra_error *err) {
  const dendra_table *samples = self->set->samples;
  for (size_t first = 0; first < samples->rows.count;) {
    size_t end = recording_end(samples, first);
    TRY(add_stretches(self, (row_range){first, end}, err));
    first = MAX(end, first + 1);
  }
  TRY(check_classes(self, err));
  if (self->skipped)
    monitor_note(&self->set->options->monitor,
                 "samples skipped for a gap, or for a recording or label too short for the "
                 "window: %zu of %zu",
                 self->skipped, samples->rows.count);
  return add_windows(self, err);
}

dendra_status windows_cut(window_set *set, dendra_error *err) {
  survey self = {.set = set, .skipped = set->samples->rows.count};
  dendra_status status = cut(&self, err);
  free(self.stretches);
  return status;
}
