// Lays a model out for each kernel. Release a program even after a failure.
#pragma once

#include "device/cpu/row_simd.h"
#include "device/cpu/tile_simd.h"
#include "device/cpu/tree_simd.h"

dendra_status tile_program_build(const dendra_model *model, tile_program *out, dendra_error *err);
void tile_program_release(tile_program *program);

dendra_status row_program_build(const dendra_model *model, row_program *out, dendra_error *err);
void row_program_release(row_program *program);

dendra_status tree_program_build(const dendra_model *model, tree_program *out, dendra_error *err);
void tree_program_release(tree_program *program);
