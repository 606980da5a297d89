// The host's side of tests/rtl/echo, the engine that the link is tested with.
#pragma once

#include "device/fpga/link/link.h"
#include "support/random.h"

enum { ECHO_TABLE = 256, ECHO_SETTINGS = 6, ECHO_RECORD = 2 };

typedef struct {
  size_t row_size, answer_size;
  size_t pause; // clocks between a row and its answer, from 1
} echo_sizes;

typedef struct {
  echo_sizes sizes;
  uint8_t table[ECHO_TABLE];
  uint8_t records[ECHO_TABLE][ECHO_RECORD];
} echo_model;

// The same seed gives the same weights; the sizes are the mode.
echo_model echo_make(echo_sizes sizes, uint64_t seed);
link_program echo_program(const echo_model *model);
// Exchanges random rows, and requires that those which are answered are answered rightly.
dendra_status echo_try(link_session *session, const echo_model *model, size_t count,
                       size_t *answered, dendra_error *err);
// Loads the model, and requires the right answer to every row.
void echo_expect(link_session *session, const echo_model *model, size_t count);
