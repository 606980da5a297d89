#include "device/fpga/link/frame.h"

#include <string.h>
#include <zlib.h>

#include "support/bytes.h"

// Where the fields of a reply's status begin.
enum { AT_ACCEPTED = 0, AT_CONSUMED = 2, AT_SENT = 4, AT_FLAGS = 6, AT_DIGEST = 7 };

// COBS in place: the spare first byte, and each zero, becomes the distance to the next zero.
static void hide_zeros(uint8_t *frame, const uint8_t *delimiter) {
  while (frame < delimiter) {
    uint8_t *zero = memchr(frame + 1, 0, delimiter - frame);
    *frame = (uint8_t)(zero - frame);
    frame = zero;
  }
}

size_t request_write(const request_frame *request, uint8_t *out) {
  uint8_t *body = out + 1, *next = body;
  *next++ = request->restart << LINK_CONTROL_RESTART | (request->round & ROUND_MASK);
  next = bytes_write(next, request->position, sizeof request->position);
  next = bytes_write(next, request->limit, sizeof request->limit);
  if (request->size) next = mempcpy(next, request->payload, request->size);
  next = bytes_write(next, crc32_z(0, body, next - body), LINK_CRC_SIZE);
  *next = LINK_DELIMITER;
  hide_zeros(out, next);
  return request->size + REQUEST_OVERHEAD;
}

// The last byte, and each that it leads back to, is a zero's distance from the one before.
static bool restore_zeros(uint8_t *frame, size_t size) {
  while (size) {
    uint8_t distance = frame[size - 1];
    if (distance > size) return false;
    frame[size - 1] = 0;
    size -= distance;
  }
  return true;
}

static bool read_reply(uint8_t *frame, size_t size, reply_frame *out) {
  size_t line_size = size + 1;
  if (line_size < REPLY_OVERHEAD || line_size > FRAME_MAX || !restore_zeros(frame, size))
    return false;
  size_t payload_size = line_size - REPLY_OVERHEAD;
  const uint8_t *status = frame + payload_size, *crc = status + LINK_STATUS_SIZE;
  if (crc32_z(0, frame, crc - frame) != bytes_read(crc, LINK_CRC_SIZE)) return false;

  unsigned flags = status[AT_FLAGS];
  *out = (reply_frame){.payload = frame,
                       .size = payload_size,
                       .accepted = bytes_read(status + AT_ACCEPTED, sizeof out->accepted),
                       .consumed = bytes_read(status + AT_CONSUMED, sizeof out->consumed),
                       .digest = bytes_read(status + AT_DIGEST, sizeof out->digest),
                       .round = flags & ROUND_MASK,
                       .refused = flags >> LINK_FLAG_REFUSED & 1,
                       .overflowed = flags >> LINK_FLAG_OVERFLOWED & 1,
                       .drained = flags >> LINK_FLAG_DRAINED & 1,
                       .loaded = flags >> LINK_FLAG_LOADED & 1,
                       .identity = flags >> LINK_FLAG_IDENTITY & 1};
  // The field counts the bytes before itself.
  out->start = bytes_read(status + AT_SENT, sizeof out->start) - AT_SENT - payload_size;
  return true;
}

reply_result reply_parse(reply_parser *parser, const uint8_t **bytes, const uint8_t *end,
                         reply_frame *out) {
  const uint8_t *delimiter = memchr(*bytes, LINK_DELIMITER, end - *bytes);
  size_t size = (delimiter ? delimiter : end) - *bytes, room = FRAME_MAX - parser->size;
  if (size > room) size = room;
  memcpy(parser->bytes + parser->size, *bytes, size);
  parser->size += size;
  *bytes = delimiter ? delimiter + 1 : end;
  if (!delimiter || !parser->size) return REPLY_NONE;

  bool good = read_reply(parser->bytes, parser->size, out);
  parser->size = 0;
  return good ? REPLY_GOOD : REPLY_DAMAGED;
}
