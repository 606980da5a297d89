// The wire protocol's constants, shared with the host. docs/protocol.md explains them.
`ifndef DENDRA_LINK_VH
`define DENDRA_LINK_VH

`define LINK_VERSION 2
`define LINK_DELIMITER 0

// Sizes in bytes
`define LINK_HEADER_SIZE 5
`define LINK_STATUS_SIZE 9
`define LINK_CRC_SIZE 4
`define LINK_IDENTITY_SIZE 16
`define LINK_REPLY_PAYLOAD 240

// A request's control byte and a reply's flags both hold the round in their lowest bits.
`define LINK_ROUND_BITS 3
`define LINK_CONTROL_RESTART 7
`define LINK_FLAG_REFUSED 3
`define LINK_FLAG_OVERFLOWED 4
`define LINK_FLAG_DRAINED 5
`define LINK_FLAG_LOADED 6
`define LINK_FLAG_IDENTITY 7

// A chunk's first byte holds its length less one in the lowest bits.
`define LINK_CHUNK_LENGTH_BITS 6
`define LINK_CHUNK_LAST 6
`define LINK_CHUNK_ROWS 7

`endif
