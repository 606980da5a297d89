// The "learning" key of a model file.
#pragma once

#include "format/json/field.h"
#include "model/model.h"

// The key may be absent. The model's features must have been read.
void learning_parse(field learning, dendra_model *model);
// An empty object when there is nothing to keep, and NULL when memory runs out.
json_t *learning_json(const dendra_model *model);
