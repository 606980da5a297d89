`default_nettype none
// The classifier, with AXI-Stream ports. docs/embedding.md describes it.
module dendra_core #(
  parameter ENGINE   = 0,    // 0: the dendrite array; 1: Bell's trees
  parameter CELLS    = 8,    // in a lane's ring; trees ignore it
  parameter LANES    = 4,    // rows computed at once
  parameter DEPTH    = 512,  // slots of CELLS pairs, or tree nodes
  parameter FEATURES = 128,
  parameter CLASSES  = 128
) (
  input  wire       clk_i,
  input  wire       rst_i,  // synchronous; drops rows and answers, keeps the model

  input  wire       s_axis_weights_tvalid,
  output wire       s_axis_weights_tready,
  input  wire [7:0] s_axis_weights_tdata,
  input  wire       s_axis_weights_tlast,

  input  wire       s_axis_rows_tvalid,
  output wire       s_axis_rows_tready,
  input  wire [7:0] s_axis_rows_tdata,
  input  wire       s_axis_rows_tlast,  // at the end of a row: start without waiting for more rows

  output wire       m_axis_answers_tvalid,
  input  wire       m_axis_answers_tready,
  output wire [7:0] m_axis_answers_tdata,
  output wire       m_axis_answers_tlast  // ends each answer
);
  wire unused = s_axis_weights_tlast;

  generate
    if (ENGINE == 0) begin : g_array
      dendra_array #(
        .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES), .CLASSES(CLASSES)
      ) engine (
        .clk_i(clk_i), .rst_i(rst_i),
        .weights_valid_i(s_axis_weights_tvalid), .weights_ready_o(s_axis_weights_tready),
        .weights_data_i(s_axis_weights_tdata),
        .rows_valid_i(s_axis_rows_tvalid), .rows_ready_o(s_axis_rows_tready),
        .rows_data_i(s_axis_rows_tdata), .rows_last_i(s_axis_rows_tlast),
        .answers_valid_o(m_axis_answers_tvalid), .answers_ready_i(m_axis_answers_tready),
        .answers_data_o(m_axis_answers_tdata), .answers_last_o(m_axis_answers_tlast));
    end else begin : g_tree
      dendra_tree #(
        .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES), .CLASSES(CLASSES)
      ) engine (
        .clk_i(clk_i), .rst_i(rst_i),
        .weights_valid_i(s_axis_weights_tvalid), .weights_ready_o(s_axis_weights_tready),
        .weights_data_i(s_axis_weights_tdata),
        .rows_valid_i(s_axis_rows_tvalid), .rows_ready_o(s_axis_rows_tready),
        .rows_data_i(s_axis_rows_tdata), .rows_last_i(s_axis_rows_tlast),
        .answers_valid_o(m_axis_answers_tvalid), .answers_ready_i(m_axis_answers_tready),
        .answers_data_o(m_axis_answers_tdata), .answers_last_o(m_axis_answers_tlast));
    end
  endgenerate
endmodule
`default_nettype wire
