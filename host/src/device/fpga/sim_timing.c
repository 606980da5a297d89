// Counts an engine's cycles by running rows through it with a meter on its ports.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "device/fpga/sim_timing.h"
#include "sim.h"
#include "support/error.h"

// In batches of LANES rows: the queues fill, the steady rows follow, and their successors end it.
enum { WARM_BATCHES = 2, STEADY_BATCHES = 2, BATCHES = WARM_BATCHES + STEADY_BATCHES + 2 };

// Answers come in batches of up to LANES rows. The period is the one that repeats most evenly.
static double steady_cycles_per_row(const uint64_t *answer_ends, size_t lanes) {
  const uint64_t *steady = answer_ends + WARM_BATCHES * lanes;
  size_t count = STEADY_BATCHES * lanes;
  double least_spread = INFINITY, cycles_per_row = 0;
  for (size_t period = 1; period <= lanes; period++) {
    uint64_t shortest = UINT64_MAX, longest = 0, total = 0;
    for (size_t row = 0; row < count; row++) {
      uint64_t cycles = steady[row + period] - steady[row];
      shortest = MIN(shortest, cycles);
      longest = MAX(longest, cycles);
      total += cycles;
    }
    double spread = (double)(longest - shortest) / (double)period;
    if (spread > least_spread) continue;
    least_spread = spread;
    cycles_per_row = (double)total / (double)(count * period);
  }
  return cycles_per_row;
}

static dendra_status run_metered(link_session *session, transport *line, link_job job,
                                 sim_meter *meter, dendra_error *err) {
  *meter = (sim_meter){.answer_ends = meter->answer_ends, .answer_room = job.count};
  sim_line_set_meter(line, meter);
  dendra_status status = link_exchange(session, &job, err);
  sim_line_set_meter(line, NULL);
  return status;
}

static dendra_status add_timing(link_session *session, transport *line, link_job job,
                                sim_meter *meter, dendra_timing *sum, dendra_error *err) {
  TRY(run_metered(session, line, job, meter, err));
  sum->cycles_per_row += steady_cycles_per_row(meter->answer_ends, job.count / BATCHES);
  job.count = 1;
  TRY(run_metered(session, line, job, meter, err));
  sum->latency_cycles += meter->answer_ends[0] - meter->first_row_byte + 1;
  return DENDRA_OK;
}

dendra_status sim_add_timing(link_session *session, transport *line, size_t row_size,
                             size_t answer_size, dendra_timing *sum, dendra_error *err) {
  size_t count = BATCHES * (size_t)link_get_identity(session).shape.lanes;
  uint8_t *rows = calloc(count, row_size), *answers = calloc(count, answer_size);
  sim_meter meter = {.answer_ends = calloc(count, sizeof *meter.answer_ends)};
  link_job job = {rows, answers, count, row_size, answer_size, 0};
  dendra_status status = rows && answers && meter.answer_ends
                             ? add_timing(session, line, job, &meter, sum, err)
                             : fail_memory(err);
  free(rows);
  free(answers);
  free(meter.answer_ends);
  return status;
}
