// When a unit needs each part of a step, in clocks after the step's first word is read.
// These are for the first of its four rows; the others follow a clock apart.
`ifndef DENDRA_TREE_STAGES
`define DENDRA_TREE_STAGES

`define TREE_STAGE_X 1
`define TREE_STAGE_Y 2
`define TREE_STAGE_NODE 6
`define TREE_STAGE_SLOPES 8
`define TREE_STAGE_SUM 11
`define TREE_STAGE_SHIFT 12
`define TREE_STAGE_SCORE 15
`define TREE_STAGE_TARGET 18

`endif
