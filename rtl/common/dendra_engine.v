`default_nettype none
// Either engine, behind one set of ports. Weights may come only while it holds no rows, and rows
// only once it is loaded: dendra_turns sees to that in the core, and the host on a board.
module dendra_engine #(
  parameter ENGINE   = 0,  // these six are dendra_core's
  parameter CELLS    = 8,
  parameter LANES    = 4,
  parameter DEPTH    = 512,
  parameter FEATURES = 128,
  parameter CLASSES  = 128
) (
  input  wire       clk_i,
  input  wire       rst_i,  // drops rows, answers and half a record; keeps the model
  output wire       idle_o, // it computes nothing, and waits on its streams

  input  wire       weights_valid_i,  // a byte is taken on any clock
  input  wire [7:0] weights_data_i,
  output wire       loaded_o,         // the weights so far end with a mode, as an image does

  input  wire       rows_valid_i,
  output wire       rows_ready_o,
  input  wire [7:0] rows_data_i,
  input  wire       rows_last_i,      // on a row's last byte: do not wait for a full batch
  input  wire       hurry_i,          // the same, at any time
  output wire       mid_row_o,        // it has taken a part of a row

  output wire       answers_valid_o,
  input  wire       answers_ready_i,
  output wire [7:0] answers_data_o,
  output wire       answers_last_o
);
  generate
    if (ENGINE == 0) begin : g_array
      dendra_array #(
        .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES), .CLASSES(CLASSES)
      ) array (
        .clk_i(clk_i), .rst_i(rst_i), .idle_o(idle_o),
        .weights_valid_i(weights_valid_i), .weights_data_i(weights_data_i), .loaded_o(loaded_o),
        .rows_valid_i(rows_valid_i), .rows_ready_o(rows_ready_o), .rows_data_i(rows_data_i),
        .rows_last_i(rows_last_i), .hurry_i(hurry_i), .mid_row_o(mid_row_o),
        .answers_valid_o(answers_valid_o), .answers_ready_i(answers_ready_i),
        .answers_data_o(answers_data_o), .answers_last_o(answers_last_o));
    end else begin : g_tree
      dendra_tree #(.LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES), .CLASSES(CLASSES)) tree (
        .clk_i(clk_i), .rst_i(rst_i), .idle_o(idle_o),
        .weights_valid_i(weights_valid_i), .weights_data_i(weights_data_i), .loaded_o(loaded_o),
        .rows_valid_i(rows_valid_i), .rows_ready_o(rows_ready_o), .rows_data_i(rows_data_i),
        .rows_last_i(rows_last_i), .hurry_i(hurry_i), .mid_row_o(mid_row_o),
        .answers_valid_o(answers_valid_o), .answers_ready_i(answers_ready_i),
        .answers_data_o(answers_data_o), .answers_last_o(answers_last_o));
    end
  endgenerate
endmodule
`default_nettype wire
