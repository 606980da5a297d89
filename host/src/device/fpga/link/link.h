// The wire protocol's host end: it carries an engine's three byte streams reliably, and knows
// nothing of what they mean.
#pragma once

#include "device/fpga/link/identity.h"
#include "transport.h"

typedef struct link_session link_session;

typedef struct {
  const uint8_t *bytes;
  size_t size;
} link_bytes;

// All that an engine must be sent before its rows. The link sends a part when it is not the part
// that the engine holds, so also after a reset. It keeps a copy of both.
typedef struct {
  link_bytes weights;
  link_bytes mode; // a few bytes that follow the weights and choose the form of the answers
} link_program;

typedef struct {
  const uint8_t *rows;
  uint8_t *answers;
  size_t count, row_size, answer_size;
  size_t answered; // leading rows done, also after a failure
} link_job;

// Shakes hands. The session owns the transport from this call on, even if it fails.
// DENDRA_ETIMEOUT means that nothing answered.
dendra_status link_open(transport *line, const dendra_device_options *options, link_session **out,
                        dendra_error *err);
void link_set_timeout(link_session *session, unsigned timeout_ms);
link_identity link_get_identity(const link_session *session);
dendra_status link_load(link_session *session, link_program program, dendra_error *err);
dendra_status link_exchange(link_session *session, link_job *job, dendra_error *err);
// If anything had to be repaired, the options' monitor gets one note about it.
void link_close(link_session *session);
