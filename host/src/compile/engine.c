#include "compile/engine.h"

#include <stdlib.h>

#include "support/bytes.h"
#include "support/grow.h"

engine_pass *engine_add_pass(engine_plan *plan) {
  if (!GROW(plan->passes, plan->pass_room, plan->pass_count + 1)) return NULL;
  plan->passes[plan->pass_count] = (engine_pass){0};
  return &plan->passes[plan->pass_count++];
}

dendra_status engine_compile(const dendra_model *model, const engine_shape *shape,
                             engine_plan *plan, dendra_error *err) {
  engine_compiler *compile = shape->engine == DENDRA_ENGINE_TREE ? tree_compile : array_compile;
  *plan = (engine_plan){0};
  dendra_status status = compile(model, shape, plan, err);
  if (status != DENDRA_OK) engine_plan_release(plan);
  return status;
}

void engine_plan_release(engine_plan *plan) {
  for (size_t p = 0; p < plan->pass_count; p++) {
    free(plan->passes[p].weights);
    free(plan->passes[p].cell_pairs);
    free(plan->passes[p].inputs);
    free(plan->passes[p].pieces);
  }
  free(plan->passes);
  *plan = (engine_plan){0};
}

dendra_answer engine_read_winner(const uint8_t *answer) {
  uint32_t word = bytes_read(answer, ANSWER_BYTES);
  return (dendra_answer){answer_score(word), answer_nearest(word), answer_accepted(word)};
}

int32_t engine_read_piece(const engine_pass *pass, const uint8_t *answer, size_t piece) {
  size_t size = pass->modes[ENGINE_TOTALS].answer_size / pass->piece_count;
  uint32_t value = bytes_read(answer + piece * size, size) - pass->pieces[piece].bias;
  return (int32_t)(pass->pieces[piece].negated ? -value : value);
}
