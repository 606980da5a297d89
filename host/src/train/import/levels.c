#include "train/import/levels.h"

#include <float.h>

#include "runtime/answer.h"
#include "runtime/dendrite.h"

// The rounding error that an output may have: as a share of its spread, and at most in logits.
static const double ERROR_SHARE = 1e-3, ERROR_LOGITS = 0.02;
// Finer levels are affordable while an answer holds the scores, and they add few votes.
enum { MOST_LEVEL = 1 << (ANSWER_SCORE_BITS - 3), FREE_VOTES = 1000, LEAVES_PER_EXTRA_VOTE = 4 };

static double cover_of(const walk_node *leaf) { return fmax(leaf->source->cover, FLT_MIN); }

term levels_term(const walk *trees, size_t tree, size_t output) {
  const walk_node *end = &trees->nodes[trees->starts[tree + 1]], *fullest = end - 1;
  for (const walk_node *node = &trees->nodes[trees->starts[tree]]; node < end; node++)
    if (walk_is_leaf(node) && node->source->cover > fullest->source->cover) fullest = node;
  return (term){tree, output, walk_value(trees, tree, fullest, output)};
}

typedef struct {
  double weight, sum, squares;
} moments;

static void moments_add(moments *m, double value, double weight) {
  m->weight += weight;
  m->sum += weight * value;
  m->squares += weight * value * value;
}

static double moments_variance(moments m) {
  return fmax(m.squares - m.sum * m.sum / m.weight, 0) / m.weight;
}

static void add_term(level_sum *sum, const walk *trees, term t, double unit) {
  moments values = {0}, errors = {0};
  double least = 0, most = 0;
  for (size_t i = trees->starts[t.tree]; i < trees->starts[t.tree + 1]; i++) {
    const walk_node *node = &trees->nodes[i];
    if (!walk_is_leaf(node)) continue;
    double value = (walk_value(trees, t.tree, node, t.output) - t.origin) / unit;
    double level = rint(value);
    moments_add(&values, value, cover_of(node));
    moments_add(&errors, value - level, cover_of(node));
    least = fmin(least, level);
    most = fmax(most, level);
    sum->widest = fmax(sum->widest, fabs(value));
    sum->extra_votes += floor(fabs(level) / WEIGHT_MAX);
    sum->leaves++;
  }
  sum->offset += t.origin / unit + errors.sum / errors.weight;
  sum->variance += moments_variance(errors);
  sum->spread += sqrt(moments_variance(values));
  sum->least += least;
  sum->most += most;
}

level_sum levels_sum(const walk *trees, size_t output, double unit) {
  const import_forest *forest = trees->forest;
  level_sum sum = {.offset = forest->bases[output] / forest->scale / unit};
  for (size_t tree = 0; tree < forest->tree_count; tree++)
    if (walk_feeds(trees, tree, output))
      add_term(&sum, trees, levels_term(trees, tree, output), unit);
  return sum;
}

// A number's offset is kept apart from its votes, and a class's goes into its threshold.
static double rounded_offset(const walk *trees, level_sum sum) {
  return trees->forest->meaning == IMPORT_NUMBER ? 0 : sum.offset;
}

typedef struct {
  bool accurate, affordable;
} verdict;

static verdict judge_unit(const walk *trees, double unit) {
  double variance = 0, spread = 0, reach = 0, extra_votes = 0, leaves = 0;
  for (size_t output = 0; output < trees->outputs; output++) {
    level_sum sum = levels_sum(trees, output, unit);
    double offset = rounded_offset(trees, sum), slip = offset - rint(offset);
    variance = fmax(variance, sum.variance + slip * slip);
    spread = fmax(spread, sum.spread);
    reach = fmax(reach, fabs(offset) + sum.most - sum.least);
    extra_votes += sum.extra_votes;
    leaves += (double)sum.leaves;
  }
  double allowed = ERROR_SHARE * spread;
  if (trees->forest->meaning == IMPORT_LOGITS)
    allowed = fmin(allowed, ERROR_LOGITS / trees->forest->scale / unit);
  return (verdict){.accurate = sqrt(variance) <= allowed,
                   .affordable = reach <= MOST_LEVEL &&
                                 extra_votes <= FREE_VOTES + leaves / LEAVES_PER_EXTRA_VOTE};
}

double levels_unit(const walk *trees) {
  double widest = 0;
  for (size_t output = 0; output < trees->outputs; output++) {
    level_sum sum = levels_sum(trees, output, 1);
    widest = fmax(widest, fmax(sum.widest, fabs(rounded_offset(trees, sum))));
  }
  double unit = widest > 0 ? exp2(ceil(log2(widest))) : 1;
  for (verdict now = judge_unit(trees, unit); !now.accurate; unit /= 2) {
    now = judge_unit(trees, unit / 2);
    if (!now.affordable) break;
  }
  return unit;
}
