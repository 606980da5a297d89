// A box is left at its first failed pair, so the pair that fails most often should come first.
// Cuts follow the ranks of the training values, so a pair's share of the codes tells how often.
#include <stdlib.h>
#include <string.h>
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
  return order ? (order > 0) - (order < 0) : a->input - b->input;
}

model_pair *c_sorted_pairs(export_job *job, const model_dendrite *dendrite) {
  model_pair *pairs = calloc(dendrite->pair_count + 1, sizeof *pairs);
  job->out_of_memory |= !pairs;
  if (!pairs || !dendrite->pair_count) return pairs;
  memcpy(pairs, &job->model->pairs[dendrite->first_pair], dendrite->pair_count * sizeof *pairs);
  qsort_r(pairs, dendrite->pair_count, sizeof *pairs, narrowest_first, job);
  return pairs;
}
