// The protocol's frames as bytes on the line. docs/protocol.md gives their layout.
#pragma once

#include "dendra.h"
#include "dendra_link.h"

enum {
  FRAME_MAX = 256,  // on the line, the delimiter included
  FRAME_CODING = 2, // what COBS and the delimiter add
  REQUEST_OVERHEAD = LINK_HEADER_SIZE + LINK_CRC_SIZE + FRAME_CODING,
  REQUEST_PAYLOAD = FRAME_MAX - REQUEST_OVERHEAD,
  REPLY_OVERHEAD = LINK_STATUS_SIZE + LINK_CRC_SIZE + FRAME_CODING,
  ROUND_MASK = (1 << LINK_ROUND_BITS) - 1
};

typedef struct {
  bool restart;
  unsigned round;
  uint16_t position; // of the payload in the host's stream
  uint16_t limit;    // the count of reply bytes at which the FPGA must pause
  const uint8_t *payload;
  size_t size; // REQUEST_PAYLOAD at most
} request_frame;

typedef struct {
  const uint8_t *payload; // valid until the parser's next call
  size_t size;
  uint16_t accepted, consumed; // positions in the host's stream
  uint16_t start;              // the count of reply bytes before this frame
  uint16_t digest;
  unsigned round;
  bool refused, overflowed, drained, loaded, identity;
} reply_frame;

// All zero is a parser between frames.
typedef struct {
  uint8_t bytes[FRAME_MAX];
  size_t size; // stops at FRAME_MAX, which is too long
} reply_parser;

typedef enum { REPLY_NONE, REPLY_GOOD, REPLY_DAMAGED } reply_result;

// Writes size + REQUEST_OVERHEAD bytes, and returns that count.
size_t request_write(const request_frame *request, uint8_t *out);
// Takes bytes up to the end of one frame, and moves *bytes past them.
reply_result reply_parse(reply_parser *parser, const uint8_t **bytes, const uint8_t *end,
                         reply_frame *out);
