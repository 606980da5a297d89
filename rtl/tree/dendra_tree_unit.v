`default_nettype none
`include "dendra_tree_defs.vh"
`include "dendra_tree_stages.vh"
// Four lanes that take turns on one node: their rows, their registers and their scores.
module dendra_tree_unit #(
  parameter SLOT_W   = 3,
  parameter FEATURES = 128,
  parameter CLASSES  = 128
) (
  input  wire                        clk_i,
  input  wire [SLOT_W-2:0]           first_lane_i,  // a constant

  input  wire                        code_valid_i,
  input  wire [SLOT_W-1:0]           code_slot_i,
  input  wire [$clog2(FEATURES)-1:0] code_feature_i,
  input  wire [7:0]                  code_i,

  input  wire [SLOT_W-1:0]           batch_slot_i,
  input  wire [1:0]                  phase_i,
  input  wire [10:0]                 x_operand_i,
  input  wire [10:0]                 y_operand_i,
  input  wire [95:0]                 k_i,
  input  wire [3:0]                  shift_i,
  input  wire                        score_valid_i,
  input  wire [$clog2(CLASSES)-1:0]  score_class_i,
  input  wire [5:0]                  target_i,

  input  wire [SLOT_W-1:0]           answer_slot_i,
  input  wire [$clog2(CLASSES)-1:0]  answer_class_i,
  output wire [15:0]                 score_o  // two clocks later; 0 if the slot is another unit's
);
  /*verilator no_inline_module*/
  localparam FEATURE_W = $clog2(FEATURES), HALF = SLOT_W - 1;

  localparam X = `TREE_STAGE_X, Y = `TREE_STAGE_Y;
  localparam SCORE = `TREE_STAGE_SCORE, TARGET = `TREE_STAGE_TARGET;

  // Which of the four rows is at each stage.
  wire [1:0] x_row = phase_i - X[1:0], y_row = phase_i - Y[1:0];
  wire [1:0] score_row = phase_i - SCORE[1:0], target_row = phase_i - TARGET[1:0];

  function is_ours(input [HALF-1:0] lane, input [HALF-1:0] first_lane);
    is_ours = lane >> 2 == first_lane >> 2;
  endfunction

  // The half of the ring in which each row of the batch lies.
  reg [3:0] halves_q;
  integer   r;
  always @(posedge clk_i)
    for (r = 0; r < 4; r = r + 1)
      halves_q[r] <= batch_slot_i[HALF] ^ ((first_lane_i | r[HALF-1:0]) < batch_slot_i[HALF-1:0]);

  // Even and odd rows have a bank each. A row reads its y a clock after its x, so the banks swap
  // roles every clock and one copy of the codes serves both operands.
  wire [15:0] bank_codes;

  genvar i;
  generate
    for (i = 0; i < 2; i = i + 1) begin : g_bank
      reg [FEATURE_W+1:0] address_q;
      always @(posedge clk_i)
        address_q <= x_row[0] == i ? {x_operand_i[FEATURE_W-1:0], halves_q[x_row], x_row[1]}
                                   : {y_operand_i[FEATURE_W-1:0], halves_q[y_row], y_row[1]};

      dendra_tree_ram #(.WIDTH(8), .DEPTH(4 * FEATURES)) codes (
        .clk_i(clk_i),
        .write_i(code_valid_i && is_ours(code_slot_i[HALF-1:0], first_lane_i) &&
                 code_slot_i[0] == i),
        .write_address_i({code_feature_i, code_slot_i[HALF], code_slot_i[1]}),
        .write_data_i(code_i), .read_address_i(address_q), .read_data_o(bank_codes[8*i+:8]));
    end
  endgenerate

  // Each operand has its own copy of the registers, and is ready four clocks after its stage.
  wire [15:0] logit, value;
  wire [31:0] operands;

  generate
    for (i = 0; i < 2; i = i + 1) begin : g_operand
      wire [10:0] source = i == 0 ? x_operand_i : y_operand_i;
      wire [1:0]  row = i == 0 ? x_row : y_row;
      reg  [7:0]  address_q;
      reg  [2:0]  from_register_q, odd_q;
      reg  [15:0] operand_q;
      wire [15:0] stored;
      wire [7:0]  code = bank_codes[8*odd_q[2]+:8];
      wire        unused = ^source;

      dendra_tree_ram #(.WIDTH(16), .DEPTH(4 << `TREE_TARGET_BITS)) registers (
        .clk_i(clk_i), .write_i(1'b1),
        .write_address_i({target_i, target_row}), .write_data_i(value),
        .read_address_i(address_q), .read_data_o(stored));

      always @(posedge clk_i) begin
        address_q       <= {source[`TREE_TARGET_BITS-1:0], row};
        from_register_q <= {from_register_q[1:0], source[`TREE_REGISTER_BIT]};
        odd_q           <= {odd_q[1:0], row[0]};
        // A leaf's value is (code - 127.5) / 256.
        operand_q       <= from_register_q[2] ? stored : {!code[7], code[6:0], 8'h80};
      end
      assign operands[16*i+:16] = operand_q;
    end
  endgenerate

  reg [15:0] x_q;
  always @(posedge clk_i) x_q <= operands[15:0];

  dendra_tree_node node (
    .clk_i(clk_i), .x_i(x_q), .y_i(operands[31:16]), .k_i(k_i), .shift_i(shift_i),
    .logit_o(logit), .value_o(value));

  wire [15:0] score;
  reg         asked_q;  // the slot stays the same while its scores are read

  dendra_tree_ram #(.WIDTH(16), .DEPTH(8 * CLASSES)) scores (
    .clk_i(clk_i), .write_i(score_valid_i),
    .write_address_i({score_class_i, halves_q[score_row], score_row}), .write_data_i(logit),
    .read_address_i({answer_class_i, answer_slot_i[HALF], answer_slot_i[1:0]}),
    .read_data_o(score));

  always @(posedge clk_i) asked_q <= is_ours(answer_slot_i[HALF-1:0], first_lane_i);
  assign score_o = asked_q ? score : 16'd0;
endmodule
`default_nettype wire
