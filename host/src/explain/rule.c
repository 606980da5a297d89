#include "explain/rule.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "support/text.h"

enum { MOST_CONDITIONS = 16, MOST_WORDS = 8, NAME_BYTES = 1024 };

// Adding 0 drops the sign of a zero.
static exact_text exact_number(double value) { return text_exact(value + 0.0); }

// A cut at c parts the values as both "x < c" and "x <= the double before c" do.
typedef struct {
  exact_text at;
  bool before;
} edge;

static edge shorter_edge(double cut) {
  exact_text at = exact_number(cut);
  if (strlen(at.text) <= DBL_DIG) return (edge){at, false}; // its neighbour needs more digits
  exact_text before = exact_number(nextafter(cut, -INFINITY));
  return strlen(before.text) < strlen(at.text) ? (edge){before, true} : (edge){at, false};
}

void write_edge(FILE *text, double cut) { fputs(shorter_edge(cut).at.text, text); }

void write_name(FILE *text, const char *name) {
  char printable[NAME_BYTES];
  text_printable(printable, sizeof printable, name);
  fputs(printable, text);
}

static void write_output(FILE *text, const model_neuron *hidden, bool on) {
  write_name(text, hidden->name);
  fputs(on ? " fires" : " is silent", text);
}

void write_input(const explanation *self, size_t input) {
  const dendra_model *model = self->model;
  if (input >= model->feature_count) {
    const model_neuron *hidden = &model->neurons[input - model->feature_count];
    write_output(self->text, hidden, self->inputs[input] == hidden->on_code);
    return;
  }
  const model_feature *feature = &model->features[model->features[input].column];
  double value = self->values[input];
  write_name(self->text, feature->name);
  if (isnan(value)) {
    fputs(" is missing", self->text);
  } else if (!feature->category_count) {
    fprintf(self->text, " = %s", exact_number(value).text);
  } else if (value >= 0 && value < (double)feature->category_count) {
    fputs(" = ", self->text);
    write_name(self->text, feature->categories[(size_t)value]);
  } else {
    fputs(" is an unknown word", self->text);
  }
}

bool input_is_number(const explanation *self, size_t input) {
  return input < self->model->feature_count && !self->model->features[input].category_count &&
         !isnan(self->values[input]);
}

void write_misfit(const explanation *self, const model_neuron *neuron, size_t input, bool too_low) {
  write_input(self, input);
  if (!input_is_number(self, input)) fputs(" and does not suit ", self->text);
  else fputs(too_low ? " is too low for " : " is too high for ", self->text);
  write_name(self->text, neuron->name);
}

static void write_words(FILE *text, const model_feature *feature, code_range inside) {
  size_t count = 0;
  write_name(text, feature->name);
  for (size_t word = 0; word < feature->category_count; word++) {
    if (!range_holds(inside, reference_code(feature, (double)word)) || count++ >= MOST_WORDS)
      continue;
    fputs(count == 1 ? " is " : " or ", text);
    write_name(text, feature->categories[word]);
  }
  if (count > MOST_WORDS) fprintf(text, " or one of %zu more", count - MOST_WORDS);
  if (!count) fputs(" is no known word", text);
}

static void write_interval(FILE *text, const model_feature *feature, code_range inside) {
  double first = feature_code_start(feature, inside.first);
  double after = feature_code_start(feature, inside.last + 1);
  edge lo = shorter_edge(first), hi = shorter_edge(after);
  bool has_lo = first > -INFINITY, has_hi = after < INFINITY;
  if (has_lo && has_hi) fprintf(text, "%s %s ", lo.at.text, lo.before ? "<" : "<=");
  write_name(text, feature->name);
  if (has_hi) fprintf(text, " %s %s", hi.before ? "<=" : "<", hi.at.text);
  else if (has_lo) fprintf(text, " %s %s", lo.before ? ">" : ">=", lo.at.text);
  else fputs(" is anything", text);
}

static void write_condition(const explanation *self, size_t input, code_range inside) {
  const dendra_model *model = self->model;
  if (input >= model->feature_count) {
    const model_neuron *hidden = &model->neurons[input - model->feature_count];
    bool on = range_holds(inside, hidden->on_code), off = range_holds(inside, hidden->off_code);
    write_output(self->text, hidden, on);
    if (on == off) fputs(on ? " or not" : " and fires", self->text);
  } else if (isnan(self->values[input]) && range_holds(inside, self->inputs[input])) {
    write_input(self, input);
  } else if (model->features[input].category_count) {
    write_words(self->text, &model->features[input], inside);
  } else {
    write_interval(self->text, &model->features[input], inside);
  }
}

// The margin of the last pair that is shown, and in *ties how many with just that margin are.
static int widest_margin_shown(const explanation *self, const model_dendrite *dendrite,
                               size_t *ties) {
  size_t counts[CODE_MAX + NO_HI + 1] = {0};
  for (size_t p = 0; p < dendrite->pair_count; p++)
    counts[CODE_MAX + row_margin(self, self->model->pairs[dendrite->first_pair + p])]++;
  int margin = -CODE_MAX;
  for (*ties = MOST_CONDITIONS; margin < NO_HI && counts[CODE_MAX + margin] < *ties; margin++)
    *ties -= counts[CODE_MAX + margin];
  return margin;
}

void write_rule(const explanation *self, const model_neuron *neuron,
                const model_dendrite *dendrite) {
  size_t ties, shown = 0;
  int widest = widest_margin_shown(self, dendrite, &ties);
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = self->model->pairs[dendrite->first_pair + p];
    int margin = row_margin(self, pair);
    if (margin > widest || (margin == widest && !ties)) continue;
    ties -= margin == widest;
    if (shown++) fputs(" and ", self->text);
    write_condition(self, pair.input, pair_inside(neuron, dendrite, pair));
  }
  if (!shown) fputs("everywhere", self->text);
  if (shown < dendrite->pair_count)
    fprintf(self->text, " and %zu looser bounds", dendrite->pair_count - shown);
}
