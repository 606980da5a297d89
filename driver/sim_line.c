#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "sim.h"
#include "support/error.h"

enum {
  CLOCK_NS = 1000, // so a timeout of 2 s is 2 million clocks, whatever the host's speed
  ROUND_TRIP_CLOCKS = 800,
  NS_PER_S = 1000000000
};

typedef struct {
  transport base;
  const sim_plugin *plugin;
  sim_machine *machine;
  sim_meter *meter;
  FILE *waveform;
  uint64_t clocks;
} sim_line;

static uint64_t now_ns(transport *base) { return ((sim_line *)base)->clocks * CLOCK_NS; }

static dendra_status pump(transport *base, transport_traffic *traffic, uint64_t deadline_ns,
                          dendra_error *err) {
  sim_line *self = (sim_line *)base;
  uint64_t last = MAX(howmany(deadline_ns, CLOCK_NS), self->clocks + 1);
  self->clocks += self->plugin->run(self->machine, traffic, last - self->clocks, self->meter);
  if (self->waveform && (fflush(self->waveform) != 0 || ferror(self->waveform)))
    return fail(err, DENDRA_EIO, "cannot write the waveform: %s", strerror(errno));
  return DENDRA_OK;
}

static void close_line(transport *base) {
  sim_line *self = (sim_line *)base;
  if (self->machine) self->plugin->destroy(self->machine);
  if (self->waveform) fclose(self->waveform);
  free(self);
}

static dendra_status start(sim_line *self, const dendra_device_options *options,
                           dendra_error *err) {
  if (options->waveform && !(self->waveform = fopen(options->waveform, "we")))
    return fail(err, DENDRA_EIO, "%s: %s", options->waveform, strerror(errno));
  self->machine = self->plugin->create(self->waveform, options->stall_seed);
  return self->machine ? DENDRA_OK : fail_memory(err);
}

dendra_status sim_line_open(const sim_plugin *plugin, const dendra_device_options *options,
                            transport **out, dendra_error *err) {
  *out = NULL;
  sim_line *self = malloc(sizeof *self);
  if (!self) return fail_memory(err);
  *self = (sim_line){.base = {.pump = pump,
                              .now_ns = now_ns,
                              .close = close_line,
                              .reply_window = SIZE_MAX,
                              .bytes_per_second = NS_PER_S / CLOCK_NS,
                              .round_trip_ns = (uint64_t)ROUND_TRIP_CLOCKS * CLOCK_NS},
                     .plugin = plugin};
  dendra_status status = start(self, options, err);
  if (status) close_line(&self->base);
  else *out = &self->base;
  return status;
}

void sim_line_set_meter(transport *line, sim_meter *meter) { ((sim_line *)line)->meter = meter; }
