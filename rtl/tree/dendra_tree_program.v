`default_nettype none
`include "dendra_tree_defs.vh"
`include "dendra_tree_stages.vh"
// Holds the program and, while run_i is high, plays it a word a clock up to the last class's root.
// Each output is timed for its stage in dendra_tree_stages.vh.
module dendra_tree_program #(
  parameter DEPTH   = 512,
  parameter CLASS_W = 7
) (
  input  wire                     clk_i,

  input  wire                     word_valid_i,
  input  wire [$clog2(DEPTH)+1:0] word_address_i,
  input  wire [31:0]              word_i,
  input  wire [CLASS_W-1:0]       last_class_i,

  input  wire                     run_i,
  output wire                     done_o,  // with the last score

  output wire [1:0]               phase_o,
  output wire [10:0]              x_operand_o,
  output wire [10:0]              y_operand_o,
  output wire [95:0]              k_o,
  output wire [3:0]               shift_o,
  output wire                     score_valid_o,
  output wire [CLASS_W-1:0]       score_class_o,
  output wire [5:0]               target_o
);
  localparam READ_CLOCKS = 2;
  localparam LAST_ROW = `TREE_STAGE_SCORE + 3;

  // One port, so that it fits the UltraPlus's large memories.
  reg [31:0]              memory[0:`TREE_STEP_WORDS*DEPTH-1];
  reg [$clog2(DEPTH)+1:0] address_q;
  reg                     write_q;
  reg [31:0]              write_word_q, read_q, word_q;
  reg [1:0]               phase_q;
  initial write_q = 0;

  // Whatever follows the last root is read too. This keeps it from passing for a score.
  reg [READ_CLOCKS+`TREE_STAGE_SCORE-1:0] running_q;
  initial running_q = 0;

  always @(posedge clk_i) begin
    write_q      <= word_valid_i;
    write_word_q <= word_i;
    if (write_q) memory[address_q] <= write_word_q;
    else read_q <= memory[address_q];
    word_q <= read_q;

    running_q <= run_i ? {running_q[READ_CLOCKS+`TREE_STAGE_SCORE-2:0], 1'b1} : 0;
    address_q <= !run_i ? word_address_i : running_q[0] ? address_q + 1'b1 : 0;
    phase_q   <= running_q[0] ? phase_q + 2'd1 : -READ_CLOCKS[1:0];
  end

  dendra_tree_hold #(.WIDTH(11), .FROM(0), .TO(`TREE_STAGE_X)) x_hold (
    .clk_i(clk_i), .phase_i(phase_q), .field_i(word_q[`TREE_X_AT+:11]), .field_o(x_operand_o));
  dendra_tree_hold #(.WIDTH(11), .FROM(0), .TO(`TREE_STAGE_Y)) y_hold (
    .clk_i(clk_i), .phase_i(phase_q), .field_i(word_q[`TREE_Y_AT+:11]), .field_o(y_operand_o));
  dendra_tree_hold #(.WIDTH(4), .FROM(0), .TO(`TREE_STAGE_SHIFT)) shift_hold (
    .clk_i(clk_i), .phase_i(phase_q), .field_i(word_q[`TREE_SHIFT_AT+:4]), .field_o(shift_o));

  genvar i;
  generate
    for (i = 0; i < 6; i = i + 1) begin : g_k
      localparam TO = i < 3 ? `TREE_STAGE_NODE : i < 5 ? `TREE_STAGE_SLOPES : `TREE_STAGE_SUM;
      dendra_tree_hold #(.WIDTH(16), .FROM(1 + i / 2), .TO(TO)) hold (
        .clk_i(clk_i), .phase_i(phase_q), .field_i(word_q[16*(i%2)+:16]), .field_o(k_o[16*i+:16]));
    end
  endgenerate

  wire [`TREE_TARGET_BITS-1:0] early_target;

  dendra_tree_hold #(.WIDTH(6), .FROM(0), .TO(`TREE_STAGE_SCORE - 1)) score_hold (
    .clk_i(clk_i), .phase_i(phase_q), .field_i(word_q[`TREE_TARGET_AT+:6]), .field_o(early_target));
  dendra_tree_hold #(
    .WIDTH(6), .FROM(`TREE_STAGE_TARGET - 1), .TO(`TREE_STAGE_TARGET)
  ) target_hold (
    .clk_i(clk_i), .phase_i(phase_q), .field_i(early_target), .field_o(target_o));

  reg               score_q, final_class_q;
  reg [CLASS_W-1:0] class_q;
  initial score_q = 0;
  wire              class_ends = score_q && phase_q == LAST_ROW[1:0];

  always @(posedge clk_i) begin
    score_q <= run_i && !done_o && running_q[READ_CLOCKS+`TREE_STAGE_SCORE-1] &&
               early_target == `TREE_TARGET_SCORE;
    final_class_q <= class_q == last_class_i;
    if (!run_i) class_q <= 0;
    else if (class_ends) class_q <= class_q + 1'b1;
  end

  assign done_o        = run_i && class_ends && final_class_q;
  assign phase_o       = phase_q;
  assign score_valid_o = score_q;
  assign score_class_o = class_q;
endmodule
`default_nettype wire
