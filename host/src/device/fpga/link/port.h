// Frames over a transport, and the clock that says when to give up.
#pragma once

#include "device/fpga/link/frame.h"
#include "transport.h"

enum { PORT_QUEUE = 1 << 16, PORT_INBOX = 1 << 14 };

typedef struct {
  transport *line;
  uint64_t timeout_ns;
  uint64_t waited_ns;     // since the last progress; its user sets it back to 0
  uint64_t quiet_ns;      // since the last good reply, likewise
  size_t damaged;         // replies so far
  dendra_monitor monitor; // may cancel at each pump
  double done;            // of the transfer under way

  uint8_t queue[PORT_QUEUE]; // requests that the transport has yet to take
  size_t queue_start, queue_end;
  uint8_t inbox[PORT_INBOX]; // bytes that are yet to be parsed
  size_t inbox_start, inbox_end;
  reply_parser parser;
} link_port;

// The silence after which a reply is overdue.
uint64_t port_patience_ns(const link_port *port);

static inline bool port_is_idle(const link_port *port) { return !port->queue_end; }
static inline bool port_has_room(const link_port *port) {
  return port->queue_end + FRAME_MAX <= PORT_QUEUE;
}
void port_set_timeout(link_port *port, unsigned timeout_ms);
// There must be room.
void port_send(link_port *port, const request_frame *request);
// Drops the queued requests, and ends any that the FPGA holds a part of.
void port_discard(link_port *port);

// Moves bytes, waiting a little if none can move. The replies so far must have been taken.
// DENDRA_ETIMEOUT once waited_ns has reached the timeout.
dendra_status port_pump(link_port *port, dendra_error *err);
// The next good reply among the bytes that have arrived.
bool port_receive(link_port *port, reply_frame *out);
