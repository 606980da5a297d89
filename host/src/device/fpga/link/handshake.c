// Restarting a channel. Both of its counts start from fresh random numbers, so the reply that
// carries them cannot be a stale one.
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/random.h>

#include "device/fpga/link/channel.h"
#include "support/bytes.h"
#include "support/error.h"

enum {
  BUFFER_BITS_MIN = 9, // two frames
  BUFFER_BITS_MAX = 15,
  DOUBLINGS_MAX = 4 // of the wait for a greeting
};

typedef struct {
  uint16_t position, limit;
} nonce;

static unsigned take_number(const uint8_t **next, size_t size) {
  *next += size;
  return bytes_read(*next - size, size);
}

static dendra_status read_identity(link_channel *channel, const reply_frame *reply,
                                   dendra_error *err) {
  const uint8_t *next = reply->payload;
  unsigned version = take_number(&next, 1);
  if (version != LINK_VERSION)
    return fail(err, DENDRA_EDEVICE,
                "the board's bitstream speaks protocol version %u and this program version %u; "
                "program the board again with `make flash BOARD=NAME`",
                version, LINK_VERSION);
  if (reply->size != LINK_IDENTITY_SIZE)
    return fail(err, DENDRA_EDEVICE, "the board's identity has %zu bytes", reply->size);

  channel->identity.board_id = take_number(&next, 1);
  unsigned buffer_bits = take_number(&next, 1);
  engine_shape *shape = &channel->identity.shape;
  shape->engine = take_number(&next, 1);
  shape->cells = take_number(&next, 2);
  shape->lanes = take_number(&next, 2);
  shape->depth = take_number(&next, 4);
  shape->features = take_number(&next, 2);
  shape->classes = take_number(&next, 2);
  if (buffer_bits < BUFFER_BITS_MIN || buffer_bits > BUFFER_BITS_MAX ||
      shape->engine > DENDRA_ENGINE_TREE || !shape->cells || !shape->lanes || !shape->depth ||
      !shape->features || !shape->classes)
    return fail(err, DENDRA_EDEVICE, "the board reports a shape that cannot exist");
  channel->buffer_size = (size_t)1 << buffer_bits;
  return DENDRA_OK;
}

static bool echoes(const reply_frame *reply, nonce sent) {
  // A delimiter goes before the reply, to end whatever the restart cut short.
  return reply->identity && reply->size && reply->accepted == sent.position &&
         reply->start == (uint16_t)(sent.limit + 1);
}

static dendra_status begin(link_channel *channel, const reply_frame *reply, dendra_error *err) {
  TRY(read_identity(channel, reply, err));
  channel->broken = false;
  channel->loaded = reply->loaded;
  channel->position = reply->accepted;
  channel->heard = channel->granted = reply->start + reply->size + REPLY_OVERHEAD;
  channel->digest = reply->digest;
  channel->round = 0;
  return DENDRA_OK;
}

// Only a greeting that comes too late shows that the line is slower than it claims. After silence
// or damage, a longer wait would leave time for fewer tries.
static dendra_status try_restart(link_channel *channel, unsigned *doublings, dendra_error *err) {
  nonce fresh;
  if (getentropy(&fresh, sizeof fresh) != 0)
    return fail(err, DENDRA_EDEVICE, "cannot get a random number: %s", strerror(errno));
  link_port *port = &channel->port;
  port_discard(port);
  port_send(port,
            &(request_frame){.restart = true, .position = fresh.position, .limit = fresh.limit});

  for (port->quiet_ns = 0; port->quiet_ns < port_patience_ns(port) << *doublings;) {
    TRY(port_pump(port, err));
    for (reply_frame reply; port_receive(port, &reply);) {
      if (echoes(&reply, fresh)) return begin(channel, &reply, err);
      if (reply.identity) *doublings = MIN(*doublings + 1, DOUBLINGS_MAX);
    }
  }
  return DENDRA_OK;
}

dendra_status channel_restart(link_channel *channel, dendra_error *err) {
  channel->broken = true;
  for (unsigned doublings = 0; channel->broken;) TRY(try_restart(channel, &doublings, err));
  return DENDRA_OK;
}
