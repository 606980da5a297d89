// The two kinds of `dendra eval`, and how both print their figures.
#pragma once

#include <jansson.h>
#include <math.h>

#include "cli.h"

dendra_status eval_classes(const cli_job *job, dendra_smoother smoother, bool as_json,
                           dendra_error *err);
dendra_status eval_numbers(const cli_job *job, bool as_json, dendra_error *err);

static inline void print_share(const char *title, size_t part, size_t whole) {
  if (!whole) return;
  printf("%-17s %6.2f%%  (%zu of %zu)\n", title, 100.0 * (double)part / (double)whole, part, whole);
}

static inline json_t *real_json(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *share_json(size_t part, size_t whole) {
  return real_json(whole ? (double)part / (double)whole : NAN);
}
