#include "dendrite.h"

RUNTIME_API int32_t dendrite_margin(const model_dendrite *dendrite, const model_pair *pairs,
                                    const uint8_t *inputs) {
  int32_t margin = TAU_MAX;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = pairs[dendrite->first_pair + p];
    margin = runtime_min(margin, pair_margin(pair, inputs[pair.input]));
  }
  return runtime_max(margin, -TAU_MAX);
}

static int32_t dendrite_vote(soma_state *soma, const model_dendrite *dendrite, int32_t tau) {
  if (!dendrite->weight) return runtime_max(tau, 0);
  bool already = dendrite->join_max && soma->cast;
  soma->cast = already || tau >= 0;
  return soma->cast && !already ? dendrite->weight : 0;
}

RUNTIME_API void soma_join(soma_state *soma, soma_kind kind, const model_dendrite *dendrite,
                           int32_t margin) {
  int32_t tau = dendrite->inhibitory ? -margin : margin;
  switch (kind) {
  case SOMA_FOLD:
    if (!soma->begun) soma->total = tau;
    else if (dendrite->join_max) soma->total = runtime_max(soma->total, tau);
    else soma->total = runtime_min(soma->total, tau);
    break;
  case SOMA_VOTE: soma->total += dendrite_vote(soma, dendrite, tau); break;
  case SOMA_TREE: break;
  }
  soma->begun = true;
}

RUNTIME_API int32_t soma_total(soma_kind kind, const model_dendrite *dendrites, size_t count,
                               const model_pair *pairs, const uint8_t *inputs) {
  soma_state soma = {0, false, false};
  for (size_t k = 0; k < count; k++)
    soma_join(&soma, kind, &dendrites[k], dendrite_margin(&dendrites[k], pairs, inputs));
  return soma.total;
}
