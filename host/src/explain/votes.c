#include "explain/votes.h"

#include <math.h>
#include <string.h>

#include "explain/influence.h"
#include "support/text.h"

enum { MOST_REASONS = 4, LEAST_PART = 8 }; // a reason counts for this part of the first, at least

// What the column's value gives, beside the mean of the others.
static double merit(const column_probes *probes) {
  double sum = 0;
  for (size_t probe = 0; probe < PROBES; probe++) sum -= probes->gains[probe];
  return sum / PROBES;
}

// Lists the columns of the greatest merit, or with `either_way` the greatest in size.
static size_t write_reasons(const explanation *self, influence *found, double unit,
                            bool either_way) {
  size_t count = 0;
  for (double least = 0; count < MOST_REASONS; count++) {
    size_t best = 0;
    double most = 0;
    for (size_t column = 0; column < self->model->column_count; column++) {
      double size = merit(&found->columns[column]);
      if (either_way) size = fabs(size);
      if (size > most) most = size, best = column;
    }
    if (most <= least) break;
    if (!count) least = most / LEAST_PART;
    char amount[32];
    double worth = merit(&found->columns[best]) * unit;
    text_format(amount, sizeof amount, fabs(worth) < 10 ? " (%+.2g)" : " (%+.0f)", worth);
    fputs(count ? ", " : ": ", self->text);
    write_input(self, best);
    fputs(amount, self->text);
    memset(found->columns[best].gains, 0, sizeof found->columns[best].gains);
  }
  return count;
}

static const model_neuron *class_neuron(const dendra_model *model, size_t class_index) {
  return &model->neurons[model->class_neurons[class_index]];
}

static void explain_lead(const explanation *self, influence *found, const int32_t *scores,
                         size_t winner) {
  const dendra_model *model = self->model;
  size_t second = winner == 0;
  for (size_t c = 0; c < model->class_count; c++)
    if (c != winner && scores[c] > scores[second]) second = c;
  influence_add(found, self, class_neuron(model, winner), 1);
  influence_add(found, self, class_neuron(model, second), -1);
  fprintf(self->text, "%d ahead of ", scores[winner] - scores[second]);
  write_name(self->text, class_neuron(model, second)->name);
  if (!write_reasons(self, found, 1, false)) fputs(", by no one column", self->text);
}

// Names the column whose other values would have won the most votes.
static void explain_shortfall(const explanation *self, influence *found,
                              const model_neuron *neuron) {
  influence_add(found, self, neuron, 1);
  size_t worst = 0, remedy = 0;
  for (size_t column = 0; column < self->model->column_count; column++)
    for (size_t probe = 0; probe < PROBES; probe++)
      if (found->columns[column].gains[probe] > found->columns[worst].gains[remedy])
        worst = column, remedy = probe;
  if (found->columns[worst].gains[remedy] > 0) {
    write_misfit(self, neuron, worst, self->values[worst] < found->columns[worst].values[remedy]);
    return;
  }
  fputs("several values together do not suit ", self->text);
  write_name(self->text, neuron->name);
}

static void explain_class(const explanation *self, influence *found, const int32_t *scores,
                          dendra_answer answer) {
  const model_neuron *neuron = class_neuron(self->model, answer.nearest);
  if (!answer.accepted) {
    explain_shortfall(self, found, neuron);
  } else if (self->model->class_count > 1) {
    explain_lead(self, found, scores, answer.nearest);
  } else {
    fputs("every value suits ", self->text);
    write_name(self->text, neuron->name);
  }
}

static void explain_number(const explanation *self, influence *found) {
  influence_add(found, self, class_neuron(self->model, 0), 1);
  influence_add(found, self, class_neuron(self->model, 1), -1);
  fputs("moved by", self->text);
  if (!write_reasons(self, found, self->model->estimate_unit, true))
    fputs(" no one column", self->text);
}

bool explain_votes(const explanation *self, const int32_t *scores, dendra_answer answer) {
  influence found;
  bool created = influence_create(self, &found);
  if (created) switch (self->model->output) {
    case DENDRA_OUTPUT_CLASS: explain_class(self, &found, scores, answer); break;
    case DENDRA_OUTPUT_NUMBER: explain_number(self, &found); break;
    }
  influence_release(&found);
  return created;
}
