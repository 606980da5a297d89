// The "table" key of a model file.
#pragma once

#include "format/json/field.h"
#include "model/origin.h"

// The key may be absent.
void origin_parse(field table, table_origin *out);
// An empty object when there is nothing to remember, and NULL when memory runs out.
json_t *origin_json(const table_origin *origin);
