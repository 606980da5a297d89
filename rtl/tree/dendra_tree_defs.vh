// The tree engine's program, as the host writes it.
`ifndef DENDRA_TREE_DEFS
`define DENDRA_TREE_DEFS

// The ranges of the parameters. The lanes are a power of two.
`define TREE_MIN_LANES 4
`define TREE_MAX_LANES 256
`define TREE_MIN_DEPTH 32
`define TREE_MIN_FEATURES 2
`define TREE_MAX_FEATURES 1024
`define TREE_MIN_CLASSES 2
`define TREE_MAX_CLASSES 256

// A weight record is a 32-bit word and then its address, both little-endian.
`define TREE_WORD_BYTES 4
`define TREE_ADDRESS_BYTES 3

// A step computes one node. Its first word has these fields; three more hold the six coefficients.
`define TREE_STEP_WORDS 4
`define TREE_X_AT 0
`define TREE_Y_AT 11
`define TREE_TARGET_AT 22
`define TREE_SHIFT_AT 28
// An operand is a byte of the row or, with this bit, a register.
`define TREE_REGISTER_BIT 10
// A target is a register. The last one stands for the next class's score.
`define TREE_TARGET_BITS 6
`define TREE_TARGET_SCORE 63
// A register can be read this many steps after the step that writes it.
`define TREE_STEP_DISTANCE 5

// A word whose address has this bit holds the settings.
`define TREE_SETTINGS_BIT 23
`define TREE_LAST_FEATURE_AT 0
`define TREE_LAST_CLASS_AT 16
`define TREE_ALL_SCORES_AT 24

`endif
