// The register map behind both buses, shared with the C driver. docs/soc.md explains it.
`ifndef DENDRA_REGISTERS_VH
`define DENDRA_REGISTERS_VH

// The registers, by their number; each has 32 bits.
`define DENDRA_REG_IDENTITY 0
`define DENDRA_REG_STATUS 1
`define DENDRA_REG_INTERRUPTS 2
`define DENDRA_REG_RESET 3
`define DENDRA_REG_IMAGE 4
`define DENDRA_REG_VALUE 5
`define DENDRA_REG_ANSWER 6
// From here on, the core's parameters: first those that an image must match, then sizes of memories.
`define DENDRA_REG_SHAPE 7
`define DENDRA_SHAPE_WORDS 9
`define DENDRA_SHAPE_EXACT 6

// "DND" in ASCII, and the map's version, 1.
`define DENDRA_IDENTITY 1145979905

// The bits of STATUS and of INTERRUPTS.
`define DENDRA_STATUS_ANSWER 0
`define DENDRA_STATUS_ROOM 1
`define DENDRA_STATUS_FAULT 2
`define DENDRA_STATUS_BITS 3

// In a write to IMAGE or VALUE, the bit that marks the last of an image or of a row.
`define DENDRA_LAST_BIT 16

`endif
