// The bits of the control bus that all lanes share. Each is due in the clock given here, counted
// from the one in which the ring hands a dendrite to the soma.
`ifndef DENDRA_CONTROL_VH
`define DENDRA_CONTROL_VH

`define CONTROL_S0_FIRST 0
`define CONTROL_S0_NEGATE 1
`define CONTROL_S1_TAKE_ABOVE 2
`define CONTROL_S1_TAKE_BELOW 3
`define CONTROL_S2_ADD 4
`define CONTROL_S2_BIASED 5
`define CONTROL_S4_RESTART 6
`define CONTROL_S4_EMIT 7
`define CONTROL_S5_COMPARE 8
`define CONTROL_S5_FORCE 9
`define CONTROL_S6_RESTART 10
`define CONTROL_S6_SHIFT 11
`define CONTROL_BITS 12

`endif
