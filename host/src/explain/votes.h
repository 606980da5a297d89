// Under a trained vote no one box decides, so its answers are explained by columns.
#pragma once

#include "explain/rule.h"

// For a model whose classes all vote. False when memory runs out.
bool explain_votes(const explanation *self, const int32_t *scores, dendra_answer answer);
