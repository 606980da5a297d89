// The "front" of a model file: how a model of recordings makes its columns from samples.
#pragma once

#include "format/json/field.h"
#include "model/front.h"

// Leaves *out NULL when the file has none. Release *out even after a mistake.
void front_parse(field front, model_front **out);
// The front without its features, and one feature. Both give NULL when memory runs out.
json_t *front_json(const model_front *front);
json_t *front_feature_json(const model_front *front, const front_feature *feature);
