#include "tally.h"

#include <stdlib.h>

#include "support/error.h"

dendra_status tally_init(tally *t, size_t classes, dendra_error *err) {
  *t = (tally){.classes = classes};
  t->confusion = calloc((classes + 1) * (classes + 1), sizeof *t->confusion);
  return t->confusion ? DENDRA_OK : fail_memory(err);
}

void tally_add(tally *t, size_t truth, dendra_answer answer) {
  t->confusion[truth * (t->classes + 1) + (answer.accepted ? answer.nearest : t->classes)]++;
  if (truth < t->classes) {
    t->known++;
    t->nearest_correct += answer.nearest == truth;
    t->correct += answer.nearest == truth && answer.accepted;
    t->rejected += !answer.accepted;
  } else {
    t->unknown++;
    t->false_accepts += answer.accepted;
  }
}

size_t tally_count(const tally *t, size_t truth, size_t answer) {
  return t->confusion[truth * (t->classes + 1) + answer];
}

void tally_free(tally *t) { free(t->confusion); }
