// The CSV that `dendra predict` writes. Threads share the formatting of a long batch.
#pragma once

#include "cli.h"

// What a line holds after its answer.
typedef enum { DETAIL_NONE, DETAIL_SCORES, DETAIL_MEMBERSHIPS, DETAIL_EXPLANATION } line_detail;

typedef struct {
  dendra_rows rows;
  const char *const *recordings; // these two for windows
  const uint64_t *starts;
  dendra_answer *answers;
  int32_t *scores;     // for DETAIL_SCORES
  double *memberships; // for DETAIL_MEMBERSHIPS
} answered_rows;

typedef struct line_writer line_writer;

// Call lines_close whatever this returns.
dendra_status lines_open(const cli_job *job, line_detail detail, line_writer **out,
                         dendra_error *err);
void lines_write_header(const line_writer *writer);
// Writes one line a row to standard output.
dendra_status lines_write(line_writer *writer, const answered_rows *batch, dendra_error *err);
void lines_close(line_writer *writer);
