// The array's weight format, shared with its host code. docs/architecture.md describes it.
`ifndef DENDRA_ARRAY_DEFS_VH
`define DENDRA_ARRAY_DEFS_VH

// The ranges of the parameters.
`define ARRAY_MAX_CELLS 8
`define ARRAY_MAX_LANES 256
`define ARRAY_MIN_DEPTH 32
`define ARRAY_MAX_DEPTH 1048576
`define ARRAY_MIN_FEATURES 8
`define ARRAY_MAX_FEATURES 32768
`define ARRAY_MIN_CLASSES 2
`define ARRAY_MAX_CLASSES 256

// The bit of a record's first byte that gives its kind.
`define ARRAY_RECORD_SLOT 0
`define ARRAY_RECORD_MODE 1
`define ARRAY_RECORD_REWIND 2
`define ARRAY_RECORD_SKIP 3

// Where a slot's fields begin, in bytes. The radii follow the centres.
`define ARRAY_SLOT_FLAGS 0
`define ARRAY_SLOT_FEATURE 1
`define ARRAY_SLOT_CENTRES 3

// The bits of a slot's flags. The vote has two.
`define ARRAY_FLAG_FIRST 0
`define ARRAY_FLAG_NEGATE 1
`define ARRAY_FLAG_TAKE_ABOVE 2
`define ARRAY_FLAG_TAKE_BELOW 3
`define ARRAY_FLAG_VOTE 4
`define ARRAY_FLAG_EMIT 6
`define ARRAY_FLAG_STOP 7

// What a slot adds to the total, if anything. dendra_sum.v has the arithmetic.
`define ARRAY_VOTE_MARGIN 1
`define ARRAY_VOTE_STEP 2
`define ARRAY_VOTE_SIGNED 3

// Where the mode's fields begin, in bytes.
`define ARRAY_MODE_ROW_START 0
`define ARRAY_MODE_LAST_LANE 2
`define ARRAY_MODE_LAST_WORD 3
`define ARRAY_MODE_OFFSET 4
`define ARRAY_MODE_FORM 7
`define ARRAY_MODE_BYTES 8

// The bits of the mode's form.
`define ARRAY_FORM_TOTALS 0
`define ARRAY_FORM_STRICT 1
`define ARRAY_FORM_NUMBER 2

// A total is narrow in an array that holds up to this many pairs, and wide in a larger one.
// A score has two bits more.
`define ARRAY_NARROW_PAIRS 32768
`define ARRAY_NARROW_BITS 16
`define ARRAY_WIDE_BITS 21

// Rings of this many cells or fewer save the registers that only longer rings need.
`define ARRAY_LEAN_CELLS 2

// A batch's results have one word for this many slots, up to a limit; but always a word for each
// class and each lane.
`define ARRAY_SLOTS_PER_WORD 4
`define ARRAY_WORD_LIMIT 512

`endif
