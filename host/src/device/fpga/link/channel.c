// The sliding window: what may be sent, and what a reply says about it.
#include "device/fpga/link/channel.h"

#include <string.h>
#include <sys/param.h>

#include "support/error.h"

enum {
  CHUNK_DATA = 1 << LINK_CHUNK_LENGTH_BITS,
  CHUNK_SIZE = 1 + CHUNK_DATA,
  FLIGHT_MAX = 60000,                   // so that 16 bits tell all positions in flight apart
  REPLY_WINDOW_MAX = 32000,             // the FPGA compares by the sign of a 16-bit difference
  REPLY_OVERSHOOT = REPLY_OVERHEAD + 1, // how far past its limit the FPGA may go to end a frame
  FLIGHT_ROUND_TRIPS = 2,
  PAYLOAD_MIN = 16,
  PAYLOAD_GROWTH = 4, // for each reply that shows progress
  POLLS_MAX = 3,      // unanswered, before the FPGA is taken to have been reset
  NS_PER_S = 1000000000
};

// A transfer under way. Offsets count bytes of its stream, the chunks' first bytes included.
typedef struct {
  link_channel *channel;
  link_transfer *transfer;
  size_t size;
  size_t consumed, accepted, next, furthest;
  bool drained;
  bool must_send; // a frame, even an empty one
  unsigned polls;
} window;

// The bytes in flight that keep the line busy.
static size_t flight_size(const transport *line) {
  uint64_t trip = line->bytes_per_second * line->round_trip_ns / NS_PER_S;
  return MIN(FLIGHT_ROUND_TRIPS * (trip + REQUEST_PAYLOAD), FLIGHT_MAX);
}

static size_t reply_credit(const transport *line) {
  return MIN(line->reply_window, REPLY_WINDOW_MAX) - REPLY_OVERSHOOT;
}

void channel_init(link_channel *channel, transport *line, unsigned timeout_ms) {
  channel->port.line = line;
  port_set_timeout(&channel->port, timeout_ms);
  channel->broken = true;
  channel->frame_payload = REQUEST_PAYLOAD;
  channel_trust_engine(channel);
}

void channel_trust_engine(link_channel *channel) {
  channel->allowance = flight_size(channel->port.line);
}

// ---- Sending ----

static uint8_t chunk_header(const link_transfer *transfer, size_t chunk) {
  size_t left = transfer->data.size - chunk * CHUNK_DATA;
  uint8_t header = MIN(left, CHUNK_DATA) - 1;
  if (transfer->answers) header |= 1 << LINK_CHUNK_ROWS;
  if (transfer->answers && left <= CHUNK_DATA) header |= 1 << LINK_CHUNK_LAST;
  return header;
}

static void copy_stream(const link_transfer *transfer, size_t offset, size_t size, uint8_t *out) {
  for (size_t end = offset + size, taken; offset < end; offset += taken, out += taken) {
    size_t chunk = offset / CHUNK_SIZE, within = offset % CHUNK_SIZE;
    taken = within ? MIN(CHUNK_SIZE - within, end - offset) : 1;
    if (within) memcpy(out, transfer->data.bytes + offset - chunk - 1, taken);
    else *out = chunk_header(transfer, chunk);
  }
}

// Lost replies may have used up the credit, so each poll adds enough for one more.
static uint16_t reply_limit(const window *self) {
  const link_channel *channel = self->channel;
  return channel->heard + reply_credit(channel->port.line) + self->polls * 2 * REPLY_OVERSHOOT;
}

static void send_frame(window *self, size_t size) {
  link_channel *channel = self->channel;
  uint8_t payload[REQUEST_PAYLOAD];
  copy_stream(self->transfer, self->next, size, payload);
  channel->granted = reply_limit(self);
  port_send(&channel->port, &(request_frame){.round = channel->round,
                                             .position = channel->position + self->next,
                                             .limit = channel->granted,
                                             .payload = payload,
                                             .size = size});
  self->next += size;
  self->furthest = MAX(self->furthest, self->next);
  self->must_send = false;
}

// All that is sent behind a damaged frame is wasted, so on a noisy line little is sent ahead. A
// payload settles where about a quarter as many frames as it has bytes arrive between two losses.
static size_t flight_now(const link_channel *channel) {
  size_t full = flight_size(channel->port.line), payload = channel->frame_payload;
  return payload == REQUEST_PAYLOAD ? full : MIN(full, payload * payload / PAYLOAD_GROWTH);
}

// A frame's CRC passes through the FPGA's buffer too.
static size_t send_limit(const window *self) {
  const link_channel *channel = self->channel;
  size_t unconsumed = MAX(channel->buffer_size - LINK_CRC_SIZE, channel->allowance);
  return MIN(self->accepted + flight_now(channel), self->consumed + unconsumed);
}

static void send_frames(window *self) {
  link_channel *channel = self->channel;
  if (!port_is_idle(&channel->port) && !self->must_send) return; // later frames carry newer credit
  for (size_t limit = send_limit(self); port_has_room(&channel->port);) {
    size_t size = MIN(channel->frame_payload, self->size - self->next);
    if (!size || self->next + size > limit) break;
    send_frame(self, size);
  }
  int16_t new_credit = (int16_t)(reply_limit(self) - channel->granted);
  if (new_credit > (int)reply_credit(channel->port.line) / 4) self->must_send = true;
  if (self->must_send && port_has_room(&channel->port)) send_frame(self, 0);
}

// ---- Receiving ----

// Moves an offset on to a reported position, if that is one which can have been reached.
static bool advance(const window *self, size_t *offset, uint16_t position) {
  *offset += (uint16_t)(position - self->channel->position - *offset);
  return *offset <= self->furthest;
}

static bool take_status(window *self, const reply_frame *reply) {
  link_channel *channel = self->channel;
  size_t before = self->accepted;
  if (!advance(self, &self->accepted, reply->accepted) ||
      !advance(self, &self->consumed, reply->consumed))
    return false;
  if (self->accepted > before) {
    if (self->transfer->hopeful) channel->port.waited_ns = 0;
    channel->frame_payload = MIN(channel->frame_payload + PAYLOAD_GROWTH, REQUEST_PAYLOAD);
  }
  self->next = MAX(self->next, self->accepted);
  self->drained = reply->drained;
  channel->digest = reply->digest;
  return true;
}

static bool take_answers(window *self, const reply_frame *reply) {
  link_channel *channel = self->channel;
  link_transfer *transfer = self->transfer;
  uint16_t lost = reply->start - channel->heard;
  channel->heard = reply->start + reply->size + REPLY_OVERHEAD;
  if (!transfer->answers) return !reply->size;

  bool lost_answers = lost && lost != REPLY_OVERHEAD;
  if (lost_answers || reply->size > transfer->answer_bytes - transfer->received) return false;
  memcpy(transfer->answers + transfer->received, reply->payload, reply->size);
  transfer->received += reply->size;
  if (transfer->received >= transfer->answer_size) transfer->hopeful = true;
  if (reply->size && transfer->hopeful) channel->port.waited_ns = 0;
  return true;
}

// A new round tells the refusals of frames still in flight from those of the frames sent again.
static void go_back(window *self, bool overflowed) {
  link_channel *channel = self->channel;
  if (overflowed) {
    channel->allowance /= 2;
  } else {
    channel->frame_payload = MAX(channel->frame_payload / 2, PAYLOAD_MIN);
    channel->resends++;
  }
  channel->round = (channel->round + 1) & ROUND_MASK;
  self->next = self->accepted;
  self->must_send = true;
  port_discard(&channel->port);
}

static bool take_reply(window *self, const reply_frame *reply) {
  self->channel->port.quiet_ns = 0;
  self->polls = 0;
  if (reply->identity || !take_status(self, reply) || !take_answers(self, reply)) return false;
  if (reply->refused && reply->round == self->channel->round) go_back(self, reply->overflowed);
  return true;
}

static bool poll_if_overdue(window *self) {
  link_port *port = &self->channel->port;
  if (port->quiet_ns < port_patience_ns(port)) return true;
  port->quiet_ns = 0;
  self->must_send = true;
  return ++self->polls <= POLLS_MAX;
}

static bool is_complete(const window *self) {
  const link_transfer *transfer = self->transfer;
  if (self->accepted < self->size) return false;
  return transfer->answers ? transfer->received == transfer->answer_bytes : self->drained;
}

dendra_status channel_transfer(link_channel *channel, link_transfer *transfer, dendra_error *err) {
  window self = {.channel = channel,
                 .transfer = transfer,
                 .size = transfer->data.size + howmany(transfer->data.size, CHUNK_DATA)};
  transfer->received = 0;
  channel->port.quiet_ns = 0;
  channel->broken = true; // unless it gets to the end
  while (!is_complete(&self)) {
    reply_frame reply;
    if (port_receive(&channel->port, &reply)) {
      if (!take_reply(&self, &reply)) return DENDRA_OK;
      continue;
    }
    if (!poll_if_overdue(&self)) return DENDRA_OK;
    send_frames(&self);
    channel->port.done = (double)self.consumed / (double)self.size;
    TRY(port_pump(&channel->port, err));
  }
  channel->position += self.size;
  channel->broken = false;
  return DENDRA_OK;
}
