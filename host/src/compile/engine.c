#include "compile/engine.h"

#include <limits.h>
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
    free(plan->passes[p].inputs);
    free(plan->passes[p].pieces);
  }
  free(plan->passes);
  *plan = (engine_plan){0};
}

dendra_answer engine_read_winner(const engine_pass *pass, const uint8_t *answer) {
  size_t size = pass->modes[ENGINE_WINNER].answer_size - 1;
  uint32_t number = bytes_read(answer + 1, size);
  uint32_t fires = 1U << (CHAR_BIT * size - 1), sign = fires >> 1;
  return (dendra_answer){.score = (int32_t)(number & (sign - 1)) - (int32_t)(number & sign),
                         .nearest = answer[0],
                         .accepted = number & fires};
}

void engine_write_winner(const engine_pass *pass, dendra_answer winner, uint8_t *answer) {
  size_t size = pass->modes[ENGINE_WINNER].answer_size - 1;
  uint32_t fires = 1U << (CHAR_BIT * size - 1);
  answer[0] = (uint8_t)winner.nearest;
  bytes_write(answer + 1, ((uint32_t)winner.score & (fires - 1)) | (winner.accepted ? fires : 0),
              size);
}

int32_t engine_read_piece(const engine_pass *pass, const uint8_t *answer, size_t piece) {
  size_t size = pass->modes[ENGINE_TOTALS].answer_size / pass->piece_count;
  uint32_t value = bytes_read(answer + piece * size, size) - pass->pieces[piece].bias;
  return (int32_t)(pass->pieces[piece].negated ? -value : value);
}
