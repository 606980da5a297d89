#include "table/convention.h"

convention convention_start(char trained_mark, char separator) {
  convention c = {.custom = separator == ';' ? MARK_EITHER : MARK_POINT};
  if (trained_mark) c.trained = trained_mark == ',' ? MARK_COMMA : MARK_POINT;
  return c;
}

char convention_plain_mark(const convention *c) {
  return cell_plain_mark(c->proven ? c->proven | c->trained : MARK_UNSEEN);
}

bool convention_learn(convention *c, readings as) {
  decimal_mark proof = readings_proof(as);
  if (!proof) return true;
  bool contradicts = !c->proven && c->assumed && c->assumed != proof;
  c->proven |= proof;
  return !contradicts;
}

static double read_by(decimal_mark mark, readings as) {
  return mark == MARK_COMMA ? as.comma : as.point;
}

// MARK_UNSEEN when neither can be trusted.
static decimal_mark choose_mark(const convention *c, decimal_mark held, readings as,
                                dendra_span span) {
  if (!c->trained && c->proven) return c->proven == MARK_BOTH ? MARK_UNSEEN : c->proven;
  if (!c->trained) return c->custom == MARK_EITHER || c->custom == held ? held : MARK_UNSEEN;
  if (c->proven == c->trained) return c->trained;
  bool fits_as_trained = span_admits(span, read_by(c->trained, as));
  if (c->proven == MARK_BOTH) return held == c->trained && fits_as_trained ? held : MARK_UNSEEN;
  // The file's own mark overrules the model's only where that would make no sense of the cell.
  if (c->proven) return fits_as_trained ? MARK_UNSEEN : c->proven;
  return held == c->trained || fits_as_trained ? c->trained : MARK_UNSEEN;
}

double convention_choose(convention *c, const char *text, readings as, dendra_span span) {
  decimal_mark mark = choose_mark(c, cell_held_mark(text), as, span);
  if (!c->proven) c->assumed |= mark;
  return mark ? read_by(mark, as) : NAN;
}
