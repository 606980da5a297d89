// What the four bytes of an answer can hold.
#include <inttypes.h>

#include "export/export.h"
#include "runtime/answer.h"
#include "support/error.h"

dendra_status export_check_classes(const dendra_model *model, dendra_error *err) {
  if (model->class_count <= 1 << ANSWER_CLASS_BITS) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT, "the model has %zu classes, and an export's answer holds %d",
              model->class_count, 1 << ANSWER_CLASS_BITS);
}

dendra_status export_check_scores(int64_t least, int64_t most, dendra_error *err) {
  int64_t limit = INT64_C(1) << (ANSWER_SCORE_BITS - 1);
  if (least >= -limit && most < limit) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT,
              "the model's score may reach %" PRId64 ", and an export's answer holds %d bits of it",
              least < -limit ? least : most, ANSWER_SCORE_BITS);
}
