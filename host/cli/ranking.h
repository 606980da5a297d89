// How well familiarity tells rows of the model's classes from rows of others.
#pragma once

#include "dendra.h"

typedef struct {
  double familiarity;
  bool known;
} ranked_row;

// All zero is empty; free `rows` at the end.
typedef struct {
  ranked_row *rows;
  size_t count, known, room;
} ranking;

dendra_status ranking_add(ranking *r, double familiarity, bool known, dendra_error *err);
// The chance that a known row outranks an unknown one, ties counting half; NaN without both.
double ranking_auroc(ranking *r);
