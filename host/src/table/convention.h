// The decimal mark of a file that a model reads. It decides only a cell with two meanings, such as
// 4.500. What lies below that cell's row has no say, so a pipe's timing changes nothing.
#pragma once

#include "table/cell.h"

typedef struct {
  decimal_mark trained; // the model's
  decimal_mark custom;  // what the separator suggests
  decimal_mark proven;  // by the cells so far
  decimal_mark assumed; // for a cell with two meanings, before anything was proven
} convention;

convention convention_start(char trained_mark, char separator);
// The mark of plain numbers that need not be shown to the convention.
char convention_plain_mark(const convention *c);
// Learns from a cell. False when it shows that an earlier one was misread.
bool convention_learn(convention *c, readings as);
// The value of a cell with two meanings, or NaN if it stays in doubt. The span is its feature's.
double convention_choose(convention *c, const char *text, readings as, dendra_span span);

// Whether a value is like a feature's training values. Any is, where those are not known.
static inline bool span_admits(dendra_span span, double value) {
  double slack = (span.high - span.low) / 10;
  return (span.low == 0 && span.high == 0) ||
         (value >= span.low - slack && value <= span.high + slack);
}
