// A session: what the engine must hold, and what to do again after the channel breaks.
#include "device/fpga/link/link.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "device/fpga/link/channel.h"
#include "support/error.h"

enum {
  FRUITLESS_MAX = 16, // restarts without an answer, after which sending again is no progress
  MISMATCHES_MAX = 3,
  BURST_SHRINK = 8
};

typedef enum {
  PART_ABSENT,
  PART_SENT,   // and verified, but a restart could still catch its last bytes on their way in
  PART_SETTLED // the engine has answered since
} part_state;

typedef struct {
  uint8_t *bytes;
  size_t size;
  part_state state;
} program_part;

enum { WEIGHTS, MODE, PARTS };

struct link_session {
  link_channel channel;
  link_identity identity;
  program_part parts[PARTS];
  size_t burst;                   // the most rows in a transfer; few while no answer gets through
  unsigned fruitless, mismatches; // in this call
  size_t restarts, resets;
};

static dendra_status reconnect(link_session *session, dendra_error *err) {
  link_channel *channel = &session->channel;
  if (!channel->broken) return DENDRA_OK;
  session->fruitless++;
  session->restarts++;
  TRY(channel_restart(channel, err));
  if (memcmp(&channel->identity, &session->identity, sizeof session->identity) != 0) {
    channel->broken = true;
    return fail(err, DENDRA_EDEVICE, "the board now holds another design; open it again");
  }

  session->resets += !channel->loaded && session->parts[WEIGHTS].state != PART_ABSENT;
  bool intact = channel->loaded;
  for (program_part *part = session->parts; part < session->parts + PARTS; part++) {
    intact = intact && part->state == PART_SETTLED;
    if (!intact) part->state = PART_ABSENT;
  }
  return DENDRA_OK;
}

// The BSD checksum, as the FPGA takes it of the bytes that it hands to the engine.
static uint16_t extend_digest(uint16_t digest, const program_part *part) {
  for (size_t i = 0; i < part->size; i++) digest = (digest >> 1 | digest << 15) + part->bytes[i];
  return digest;
}

static dendra_status send_part(link_session *session, program_part *part, dendra_error *err) {
  link_channel *channel = &session->channel;
  uint16_t expected = extend_digest(channel->digest, part);
  link_transfer transfer = {.data = {part->bytes, part->size},
                            .hopeful = session->fruitless <= FRUITLESS_MAX};
  if (part->size) TRY(channel_transfer(channel, &transfer, err));
  if (channel->broken) return DENDRA_OK;
  if (channel->digest == expected) {
    part->state = PART_SENT;
    return DENDRA_OK;
  }
  // Wrong bytes may have gone anywhere in the engine.
  session->parts[WEIGHTS].state = PART_ABSENT;
  channel->broken = true;
  if (++session->mismatches < MISMATCHES_MAX) return DENDRA_OK;
  return fail(err, DENDRA_EDEVICE, "the board keeps changing the weights that it is sent");
}

// Leaves the channel open, and the engine with both parts.
static dendra_status make_ready(link_session *session, dendra_error *err) {
  for (;;) {
    TRY(reconnect(session, err));
    program_part *part = session->parts;
    while (part < session->parts + PARTS && part->state != PART_ABSENT) part++;
    if (part == session->parts + PARTS) return DENDRA_OK;
    TRY(send_part(session, part, err));
  }
}

static void count_progress(link_session *session) {
  session->channel.port.waited_ns = 0;
  session->fruitless = session->mismatches = 0;
}

static bool holds(const program_part *part, link_bytes wanted) {
  return part->size == wanted.size &&
         (!wanted.size || memcmp(part->bytes, wanted.bytes, wanted.size) == 0);
}

static dendra_status replace_part(program_part *part, link_bytes wanted, dendra_error *err) {
  uint8_t *copy = malloc(MAX(wanted.size, 1));
  if (!copy) return fail_memory(err);
  if (wanted.size) memcpy(copy, wanted.bytes, wanted.size);
  free(part->bytes);
  *part = (program_part){copy, wanted.size, PART_ABSENT};
  return DENDRA_OK;
}

dendra_status link_load(link_session *session, link_program program, dendra_error *err) {
  program_part *weights = &session->parts[WEIGHTS], *mode = &session->parts[MODE];
  bool new_weights = !holds(weights, program.weights);
  if (new_weights || !holds(mode, program.mode)) {
    TRY(replace_part(mode, program.mode, err));
    if (new_weights) TRY(replace_part(weights, program.weights, err));
    channel_trust_engine(&session->channel);
  }
  count_progress(session);
  return make_ready(session, err);
}

static dendra_status send_burst(link_session *session, link_job *job, dendra_error *err) {
  size_t count = MIN(job->count - job->answered, session->burst);
  link_transfer transfer = {
      .data = {job->rows + job->answered * job->row_size, count * job->row_size},
      .answers = job->answers + job->answered * job->answer_size,
      .answer_size = job->answer_size,
      .answer_bytes = count * job->answer_size,
      .hopeful = session->fruitless <= FRUITLESS_MAX};
  dendra_status status = channel_transfer(&session->channel, &transfer, err);
  size_t answered = transfer.received / job->answer_size;
  job->answered += answered;

  if (transfer.received) session->parts[WEIGHTS].state = session->parts[MODE].state = PART_SETTLED;
  if (answered) count_progress(session);
  if (!answered) session->burst = MAX(count / BURST_SHRINK, 1);
  else if (answered == count) session->burst = MAX(session->burst, 2 * count);
  return status;
}

dendra_status link_exchange(link_session *session, link_job *job, dendra_error *err) {
  job->answered = 0;
  count_progress(session);
  while (job->answered < job->count) {
    TRY(make_ready(session, err));
    TRY(send_burst(session, job, err));
  }
  return DENDRA_OK;
}

dendra_status link_open(transport *line, const dendra_device_options *options, link_session **out,
                        dendra_error *err) {
  *out = NULL;
  link_session *session = calloc(1, sizeof *session);
  if (!session) {
    line->close(line);
    return fail_memory(err);
  }
  channel_init(&session->channel, line, options->timeout_ms);
  dendra_status status = channel_restart(&session->channel, err);
  session->channel.port.damaged = 0; // stale bytes are no sign of a bad line
  if (status) {
    link_close(session);
    return status;
  }
  session->identity = session->channel.identity;
  session->channel.port.monitor = options->monitor;
  session->burst = SIZE_MAX;
  *out = session;
  return DENDRA_OK;
}

void link_set_timeout(link_session *session, unsigned timeout_ms) {
  port_set_timeout(&session->channel.port, timeout_ms);
}

link_identity link_get_identity(const link_session *session) { return session->identity; }

void link_close(link_session *session) {
  if (!session) return;
  const link_channel *channel = &session->channel;
  if (channel->resends || channel->port.damaged || session->restarts)
    monitor_note(&channel->port.monitor,
                 "the link was repaired: %zu resends, %zu damaged replies, %zu restarts, "
                 "%zu resets of the board",
                 channel->resends, channel->port.damaged, session->restarts, session->resets);
  channel->port.line->close(channel->port.line);
  for (size_t i = 0; i < PARTS; i++) free(session->parts[i].bytes);
  free(session);
}
