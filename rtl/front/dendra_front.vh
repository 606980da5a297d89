// The front end's program, which `dendra export` writes at the head of an image. After a mark it
// has words of three bytes, lowest first: a 16-bit number and eight flags. host/runtime/front.h
// defines what it computes. A sample has one value a channel, and places are counted in values.
//
//   Three words hold the values in a window, in a hop and in a sample. Then each feature has:
//   1. where its part of the window begins; its flags are the taps, less 1
//   2. the samples that its filter covers, less 2; its flags are the shift
//   3. the samples in its part, less 2; its flags are the pool, and whether it is relative
//   and a word for each tap: its place, from the newest sample's first value; its flags are the
//   weight's size, from 1 to 6, and its sign.
`ifndef DENDRA_FRONT_VH
`define DENDRA_FRONT_VH

// The mark is one byte with this bit, which the first byte of an encoder's table never has.
`define FRONT_MARK_BIT 7

`define FRONT_WORD_BYTES 3
`define FRONT_HEADING_WORDS 3
`define FRONT_FEATURE_WORDS 3

`define FRONT_TAPS_BIT 16
`define FRONT_SHIFT_BIT 16
`define FRONT_POOL_BIT 16
`define FRONT_RELATIVE_BIT 19
`define FRONT_WEIGHT_BIT 16
`define FRONT_SUBTRACT_BIT 19

// Set in the program's last word.
`define FRONT_FINAL_BIT 21

`define FRONT_POOL_TOTAL 0
`define FRONT_POOL_STRENGTH 1
`define FRONT_POOL_LOWEST 2
`define FRONT_POOL_HIGHEST 3
`define FRONT_POOL_NEGATIVES 4
`define FRONT_POOL_CROSSINGS 5
`define FRONT_POOL_ZEROS 6

// Of a relative feature.
`define FRONT_QUOTIENT_BITS 13

// The ring holds a power of two of values.
`define FRONT_MIN_VALUES 256
`define FRONT_MAX_VALUES 32768

`endif
