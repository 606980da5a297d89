`default_nettype none
`include "dendra_tree_defs.vh"
// Runs Bell's dendritic trees. Every four lanes form a unit, which finishes a node each clock: a
// step of the program lasts four clocks, one for each of the unit's rows.
//
// Rows and their scores pass through a ring of 2 * LANES slots, so one batch is computed while the
// next arrives and the last one is answered. A slot's low bits are its lane.
module dendra_tree #(
  parameter LANES    = 4,    // a power of two, from 4
  parameter DEPTH    = 512,  // steps
  parameter FEATURES = 128,  // 2 to 1024
  parameter CLASSES  = 128   // 2 to 256
) (
  // dendra_engine describes the ports.
  input  wire       clk_i,
  input  wire       rst_i,
  output wire       idle_o,

  input  wire       weights_valid_i,
  input  wire [7:0] weights_data_i,
  output wire       loaded_o,

  input  wire       rows_valid_i,
  output wire       rows_ready_o,
  input  wire [7:0] rows_data_i,
  input  wire       rows_last_i,
  input  wire       hurry_i,
  output wire       mid_row_o,

  output wire       answers_valid_o,
  input  wire       answers_ready_i,
  output wire [7:0] answers_data_o,
  output wire       answers_last_o
);
  localparam UNITS = LANES / 4;
  localparam SLOT_W = $clog2(LANES) + 1;
  localparam ADDRESS_W = $clog2(DEPTH) + 2;
  localparam FEATURE_W = $clog2(FEATURES);
  localparam CLASS_W = $clog2(CLASSES);

  generate
    if (LANES < `TREE_MIN_LANES || LANES > `TREE_MAX_LANES || LANES != 1 << (SLOT_W - 1) ||
        FEATURES < `TREE_MIN_FEATURES || FEATURES > `TREE_MAX_FEATURES ||
        CLASSES < `TREE_MIN_CLASSES || CLASSES > `TREE_MAX_CLASSES) begin : g_check
      dendra_tree_parameters_are_out_of_range stop ();
    end
  endgenerate

  wire                 word_valid, all_scores;
  wire [ADDRESS_W-1:0] word_address;
  wire [31:0]          word;
  wire [FEATURE_W-1:0] last_feature;
  wire [CLASS_W-1:0]   last_class;

  dendra_tree_loader #(.ADDRESS_W(ADDRESS_W), .FEATURE_W(FEATURE_W), .CLASS_W(CLASS_W)) loader (
    .clk_i(clk_i), .rst_i(rst_i), .valid_i(weights_valid_i), .data_i(weights_data_i),
    .word_valid_o(word_valid), .word_address_o(word_address), .word_o(word),
    .last_feature_o(last_feature), .last_class_o(last_class), .all_scores_o(all_scores),
    .loaded_o(loaded_o));

  wire                 code_valid, busy, batch_done, searching, row_scored, row_answered;
  wire [SLOT_W-1:0]    code_slot, batch_slot, answer_slot;
  wire [FEATURE_W-1:0] code_feature;
  wire [7:0]           code;

  dendra_tree_ring #(.SLOT_W(SLOT_W), .FEATURE_W(FEATURE_W)) ring (
    .clk_i(clk_i), .rst_i(rst_i), .last_feature_i(last_feature),
    .rows_valid_i(rows_valid_i), .rows_ready_o(rows_ready_o), .rows_data_i(rows_data_i),
    .rows_last_i(rows_last_i), .hurry_i(hurry_i), .mid_row_o(mid_row_o),
    .code_valid_o(code_valid), .code_slot_o(code_slot), .code_feature_o(code_feature),
    .code_o(code),
    .busy_o(busy), .batch_slot_o(batch_slot), .batch_done_i(batch_done),
    .row_scored_o(row_scored), .answer_slot_o(answer_slot), .row_answered_i(row_answered));

  wire [1:0]         phase;
  wire [10:0]        x_operand, y_operand;
  wire [95:0]        k;
  wire [3:0]         shift;
  wire [5:0]         target;
  wire               score_valid;
  wire [CLASS_W-1:0] score_class, answer_class;

  dendra_tree_program #(.DEPTH(DEPTH), .CLASS_W(CLASS_W)) steps (
    .clk_i(clk_i), .word_valid_i(word_valid), .word_address_i(word_address), .word_i(word),
    .last_class_i(last_class), .run_i(busy), .done_o(batch_done),
    .phase_o(phase), .x_operand_o(x_operand), .y_operand_o(y_operand), .k_o(k), .shift_o(shift),
    .score_valid_o(score_valid), .score_class_o(score_class), .target_o(target));

  wire [16*UNITS-1:0] scores;

  genvar u;
  generate
    for (u = 0; u < UNITS; u = u + 1) begin : g_unit
      localparam FIRST_LANE = 4 * u;
      dendra_tree_unit #(.SLOT_W(SLOT_W), .FEATURES(FEATURES), .CLASSES(CLASSES)) unit (
        .clk_i(clk_i), .first_lane_i(FIRST_LANE[SLOT_W-2:0]),
        .code_valid_i(code_valid), .code_slot_i(code_slot), .code_feature_i(code_feature),
        .code_i(code),
        .batch_slot_i(batch_slot), .phase_i(phase), .x_operand_i(x_operand),
        .y_operand_i(y_operand), .k_i(k), .shift_i(shift), .score_valid_i(score_valid),
        .score_class_i(score_class), .target_i(target),
        .answer_slot_i(answer_slot), .answer_class_i(answer_class), .score_o(scores[16*u+:16]));
    end
  endgenerate

  dendra_tree_answers #(.UNITS(UNITS), .CLASS_W(CLASS_W)) answers (
    .clk_i(clk_i), .rst_i(rst_i), .last_class_i(last_class), .all_scores_i(all_scores),
    .row_scored_i(row_scored), .row_answered_o(row_answered), .class_o(answer_class),
    .scores_i(scores), .searching_o(searching),
    .valid_o(answers_valid_o), .ready_i(answers_ready_i), .data_o(answers_data_o),
    .last_o(answers_last_o));

  assign idle_o = !busy && !searching;
endmodule
`default_nettype wire
