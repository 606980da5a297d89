// A line that carries bytes both ways and may damage them. A transport's own struct begins with
// this one.
#pragma once

#include "dendra.h"

typedef struct {
  const uint8_t *out; // bytes to send
  size_t out_size;
  uint8_t *in; // room for bytes that arrive
  size_t in_room;
  size_t sent, received; // results; the transport keeps a copy of what it counts as sent
} transport_traffic;

typedef struct transport transport;
struct transport {
  // Moves bytes both ways. Returns once some were sent or received, or, with DENDRA_OK and no
  // bytes, at the deadline or on a signal. A failure means that the line is gone.
  dendra_status (*pump)(transport *self, transport_traffic *traffic, uint64_t deadline_ns,
                        dendra_error *err);
  // The monotonic clock of all deadlines; simulated time on a simulated line.
  uint64_t (*now_ns)(transport *self);
  void (*close)(transport *self);

  size_t reply_window;     // reply bytes that can wait unread; SIZE_MAX if the line pushes back
  size_t bytes_per_second; // each way
  uint64_t round_trip_ns;  // of a short message on an idle line
};
