#include "compile/design.h"

#include <string.h>

#include "support/error.h"
#include "support/text.h"

static const design designs[] = {
#include "designs.inc"
};

const design *design_at(size_t index) {
  return index < sizeof designs / sizeof *designs ? &designs[index] : NULL;
}

const char *dendra_board_name(size_t index) {
  const design *each;
  for (size_t i = 0; (each = design_at(i)); i++)
    if (each->board_id && each->shape.engine == DENDRA_ENGINE_ARRAY && index-- == 0)
      return each->board;
  return NULL;
}

const char *design_board(unsigned board_id) {
  const design *each;
  for (size_t i = 0; board_id && (each = design_at(i)); i++)
    if (each->board_id == board_id) return each->board;
  return NULL;
}

dendra_status design_find(const char *board, dendra_engine engine, const design **out,
                          dendra_error *err) {
  bool known = false;
  for (size_t i = 0; (*out = design_at(i)); i++) {
    if (strcmp((*out)->board, board) != 0) continue;
    if ((*out)->shape.engine == engine) return DENDRA_OK;
    known = true;
  }
  if (known)
    return fail(err, DENDRA_ELIMIT, "%s has no tree engine, which needs DSP blocks", board);

  char names[256] = "";
  for (size_t i = 0; dendra_board_name(i); i++) {
    size_t used = strlen(names);
    text_format(names + used, sizeof names - used, "%s%s", i ? ", " : "", dendra_board_name(i));
  }
  return fail(err, DENDRA_EINVAL, "unknown board \"%s\"; the boards are %s", board, names);
}
