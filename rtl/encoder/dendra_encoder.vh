// The encoder's table, which `dendra export` writes: 32-bit words, lowest byte first.
//
// Each feature in turn has a heading and an odd number of steps. The steps form a search tree:
// step 1 follows the heading, and step n has the children 2n and 2n + 1. A value takes the code of
// the highest step that it reaches, or else the heading's.
`ifndef DENDRA_ENCODER_VH
`define DENDRA_ENCODER_VH

// In every word: the code, whether it fails the guard, and whether the table ends here.
`define ENCODER_CODE_BIT 16
`define ENCODER_OUTSIDE_BIT 24
`define ENCODER_FINAL_BIT 31

// The low bits of a step are its least value, counted from the least that a row can hold.
`define ENCODER_VALUE_BITS 16

// The low bits of a heading count the steps that have children. Then come these flags: the engine
// reads this feature; pass the last such code on now; the row ends here; values are signed; the
// feature cuts the same value as the one before it, and so takes none from the row.
`define ENCODER_PARENT_BITS 7
`define ENCODER_USED_BIT 8
`define ENCODER_SEND_BIT 9
`define ENCODER_LAST_BIT 10
`define ENCODER_SIGNED_BIT 11
`define ENCODER_AGAIN_BIT 12

// The table's memory holds at least one whole feature.
`define ENCODER_MIN_WORDS 256

`endif
