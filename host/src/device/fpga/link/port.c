#include "device/fpga/link/port.h"

#include <inttypes.h>
#include <sys/param.h>

#include "support/error.h"

enum { OVERDUE_ROUND_TRIPS = 4, NS_PER_MS = 1000000 };

uint64_t port_patience_ns(const link_port *port) {
  return OVERDUE_ROUND_TRIPS * port->line->round_trip_ns;
}

void port_set_timeout(link_port *port, unsigned timeout_ms) {
  port->timeout_ns = (uint64_t)timeout_ms * NS_PER_MS;
}

void port_send(link_port *port, const request_frame *request) {
  port->queue_end += request_write(request, port->queue + port->queue_end);
}

void port_discard(link_port *port) {
  port->queue[0] = LINK_DELIMITER;
  port->queue_start = 0;
  port->queue_end = 1;
}

dendra_status port_pump(link_port *port, dendra_error *err) {
  TRY(monitor_progress(&port->monitor, port->done, err));
  if (port->waited_ns >= port->timeout_ns)
    return fail(err, DENDRA_ETIMEOUT, "the board made no progress in %" PRIu64 " ms",
                port->timeout_ns / NS_PER_MS);

  transport *line = port->line;
  transport_traffic traffic = {.out = port->queue + port->queue_start,
                               .out_size = port->queue_end - port->queue_start,
                               .in = port->inbox,
                               .in_room = sizeof port->inbox};
  uint64_t began = line->now_ns(line);
  uint64_t wait = MIN(line->round_trip_ns, port->timeout_ns - port->waited_ns);
  TRY(line->pump(line, &traffic, began + wait, err));

  // Time far past the deadline was the host's own stall, and is not held against the board.
  uint64_t elapsed = line->now_ns(line) - began;
  elapsed = MIN(elapsed, 2 * line->round_trip_ns);
  port->waited_ns += elapsed;
  port->quiet_ns += elapsed;

  port->queue_start += traffic.sent;
  if (port->queue_start == port->queue_end) port->queue_start = port->queue_end = 0;
  port->inbox_start = 0;
  port->inbox_end = traffic.received;
  return DENDRA_OK;
}

bool port_receive(link_port *port, reply_frame *out) {
  const uint8_t *next = port->inbox + port->inbox_start, *end = port->inbox + port->inbox_end;
  reply_result result = REPLY_NONE;
  while (next < end && result != REPLY_GOOD) {
    result = reply_parse(&port->parser, &next, end, out);
    port->damaged += result == REPLY_DAMAGED;
  }
  port->inbox_start = next - port->inbox;
  return result == REPLY_GOOD;
}
