// A box is left at its first failed pair, so the pair that fails most often should come first.
// Cuts follow the ranks of the training values, so a pair's share of the codes tells how often.
#include <stdlib.h>
#include <sys/param.h>

#include "export/c/c.h"

static double share_inside(const export_job *job, model_pair pair) {
  if (pair.input >= job->model->feature_count) return 1;
  integer_range ordinary = job->columns[job->model->features[pair.input].column].ordinary;
  int least = export_code(job, pair.input, ordinary.least);
  int most = MAX(least, export_code(job, pair.input, ordinary.most));
  return (double)(MIN(pair.hi, most) - MAX(pair.lo, least) + 1) / (most - least + 1);
}

static int narrowest_first(const void *first, const void *second, void *job) {
  const model_pair *a = first, *b = second;
  double order = share_inside(job, *a) - share_inside(job, *b);
  if (order) return (order > 0) - (order < 0);
  return a->input != b->input ? a->input - b->input : a->lo - b->lo;
}

// An empty run becomes two sides that contradict each other.
static size_t split_pair(const model_dendrite *dendrite, model_pair pair, model_pair *sides) {
  code_run run = step_run(dendrite, pair);
  if (MAX(run.from, 0) >= MIN(run.until, CODE_MAX + 1)) run = (code_run){1, 1};
  size_t count = 0;
  if (run.from > 0) sides[count++] = (model_pair){pair.input, (int16_t)run.from, NO_HI};
  if (run.until <= CODE_MAX)
    sides[count++] = (model_pair){pair.input, NO_LO, (int16_t)(run.until - 1)};
  return count;
}

c_box c_sorted_box(export_job *job, const model_dendrite *dendrite) {
  c_box box = {calloc(2 * dendrite->pair_count + 1, sizeof *box.pairs), 0};
  job->out_of_memory |= !box.pairs;
  if (!box.pairs) return box;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = job->model->pairs[dendrite->first_pair + p];
    if (dendrite->weight) box.count += split_pair(dendrite, pair, box.pairs + box.count);
    else box.pairs[box.count++] = pair;
  }
  qsort_r(box.pairs, box.count, sizeof *box.pairs, narrowest_first, job);
  return box;
}
