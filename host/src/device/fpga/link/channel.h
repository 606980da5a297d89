// The conversation from one restart to the next. It repairs what the FPGA did not receive. The FPGA
// keeps no copy of its answers, so losing one breaks the channel, and its user must start again.
#pragma once

#include "device/fpga/link/link.h"
#include "device/fpga/link/port.h"

typedef struct {
  link_port port;
  bool broken; // until the next restart

  // From the last restart.
  link_identity identity;
  size_t buffer_size;
  bool loaded; // the FPGA has had weights since its own reset

  uint16_t position; // where the next transfer begins in the host's stream
  uint16_t heard;    // reply bytes up to the end of the last good frame
  uint16_t granted;  // the last limit on them that was sent
  uint16_t digest;   // what the FPGA last reported
  unsigned round;    // counts the times that the host went back

  size_t frame_payload; // shrinks on a noisy line
  size_t allowance; // unconsumed bytes that may be sent, beyond the buffer if the engine is fast
  size_t resends;   // for damage, not for a full buffer
} link_channel;

typedef struct {
  link_bytes data;
  uint8_t *answers;                 // NULL when the data are weights
  size_t answer_size, answer_bytes; // of one, and of all
  bool hopeful;                     // bytes that move count as progress; a whole answer makes it so
  size_t received;                  // result, also after a break or a failure
} link_transfer;

// The channel starts broken.
void channel_init(link_channel *channel, transport *line, unsigned timeout_ms);
// Forgets that the engine was too slow for more than the buffer's worth of bytes in flight.
void channel_trust_engine(link_channel *channel);

// Empties the FPGA's streams and learns its identity.
dendra_status channel_restart(link_channel *channel, dendra_error *err);
// Returns once the engine has taken the data and given the answers, or the channel is broken.
dendra_status channel_transfer(link_channel *channel, link_transfer *transfer, dendra_error *err);
