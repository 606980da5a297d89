// The stages of a lane, and the bits of the control bus that all lanes share.
//
// A slot is in stage 0 in the clock in which its code reaches the cells, and moves on a stage each
// clock. Throughout rtl/array, a name that begins with sN belongs to the slot that is in stage N.
//
//   Stage  Is given               Computes                                          In
//   0      code, centres          each cell's distance from its centre              dendra_pair
//   1      radii                  each cell's margin                                dendra_pair
//   2      first                  each running minimum                              dendra_pair
//          negate                 the response of the dendrite that has just ended  dendra_fold
//   3      take above, below      the fold                                          dendra_fold
//   4      rises, falls, ceiling  the vote                                          dendra_sum
//   5                             the total's low byte                              dendra_sum
//   6      restart, emit          the rest of the total                             dendra_sum
//   7      compare, force         whether the total is the best so far              dendra_best
//   8      restart, shift, class  the best total and class, or a step of the drain  dendra_best
`ifndef DENDRA_CONTROL_VH
`define DENDRA_CONTROL_VH

`define CONTROL_S2_FIRST 0
`define CONTROL_S2_NEGATE 1
`define CONTROL_S3_TAKE_ABOVE 2
`define CONTROL_S3_TAKE_BELOW 3
`define CONTROL_S4_RISES 4
`define CONTROL_S4_FALLS 5
`define CONTROL_S6_RESTART 6
`define CONTROL_S6_EMIT 7
`define CONTROL_S7_COMPARE 8
`define CONTROL_S7_FORCE 9
`define CONTROL_S8_RESTART 10
`define CONTROL_S8_SHIFT 11
// A byte.
`define CONTROL_S4_CEILING 12
`define CONTROL_BITS 20

`endif
