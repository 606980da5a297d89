`default_nettype none
// The classifier, with AXI-Stream ports: an engine, and optionally an encoder in front of it.
// docs/embedding.md describes the streams, and `dendra export` works out the parameters.
module dendra_core #(
  parameter ENGINE   = 0,    // 0: the dendrite array; 1: Bell's trees
  parameter CELLS    = 8,    // pairs a clock in each lane; trees ignore it
  parameter LANES    = 4,    // rows computed at once
  parameter DEPTH    = 512,  // slots of CELLS pairs, or tree nodes
  parameter FEATURES = 128,  // the most that a model may read
  parameter CLASSES  = 128,
  parameter ENCODER  = 0     // words in the encoder's table; with 0, rows are codes
) (
  input  wire       clk_i,
  input  wire       rst_i,  // synchronous; drops rows and answers, keeps the model

  // An image, as one packet. Send it only when every row has been answered.
  input  wire       s_axis_weights_tvalid,
  output wire       s_axis_weights_tready,
  input  wire [7:0] s_axis_weights_tdata,
  input  wire       s_axis_weights_tlast,

  // A feature a beat. tlast, at the end of a row, starts the engine with the rows that it has.
  input  wire       s_axis_rows_tvalid,
  output wire       s_axis_rows_tready,
  input  wire [(ENCODER != 0 ? 15 : 7):0] s_axis_rows_tdata,
  input  wire       s_axis_rows_tlast,

  // A packet for each row, in order.
  output wire       m_axis_answers_tvalid,
  input  wire       m_axis_answers_tready,
  output wire [7:0] m_axis_answers_tdata,
  output wire       m_axis_answers_tlast
);
  wire weights_valid, weights_ready, codes_valid, codes_ready, codes_last, outside;
  wire [7:0] codes, answer;

  // The top bit of an answer's last byte says that the row is accepted.
  assign m_axis_answers_tdata = {answer[7] && !(outside && m_axis_answers_tlast), answer[6:0]};

  generate
    if (ENCODER != 0) begin : g_encoder
      dendra_encoder #(.WORDS(ENCODER), .LANES(LANES)) encoder (
        .clk_i(clk_i), .rst_i(rst_i),
        .image_valid_i(s_axis_weights_tvalid), .image_ready_o(s_axis_weights_tready),
        .image_data_i(s_axis_weights_tdata), .image_last_i(s_axis_weights_tlast),
        .weights_valid_o(weights_valid), .weights_ready_i(weights_ready),
        .values_valid_i(s_axis_rows_tvalid), .values_ready_o(s_axis_rows_tready),
        .values_data_i(s_axis_rows_tdata), .values_last_i(s_axis_rows_tlast),
        .codes_valid_o(codes_valid), .codes_ready_i(codes_ready),
        .codes_data_o(codes), .codes_last_o(codes_last),
        .answer_taken_i(m_axis_answers_tvalid && m_axis_answers_tready && m_axis_answers_tlast),
        .answer_outside_o(outside));
    end else begin : g_codes
      wire unused = s_axis_weights_tlast;
      assign weights_valid         = s_axis_weights_tvalid;
      assign s_axis_weights_tready = weights_ready;
      assign codes_valid           = s_axis_rows_tvalid;
      assign s_axis_rows_tready    = codes_ready;
      assign codes                 = s_axis_rows_tdata;
      assign codes_last            = s_axis_rows_tlast;
      assign outside               = 1'b0;
    end

    if (ENGINE == 0) begin : g_array
      dendra_array #(
        .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES), .CLASSES(CLASSES)
      ) engine (
        .clk_i(clk_i), .rst_i(rst_i),
        .weights_valid_i(weights_valid), .weights_ready_o(weights_ready),
        .weights_data_i(s_axis_weights_tdata),
        .rows_valid_i(codes_valid), .rows_ready_o(codes_ready),
        .rows_data_i(codes), .rows_last_i(codes_last),
        .answers_valid_o(m_axis_answers_tvalid), .answers_ready_i(m_axis_answers_tready),
        .answers_data_o(answer), .answers_last_o(m_axis_answers_tlast));
    end else begin : g_tree
      dendra_tree #(
        .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES), .CLASSES(CLASSES)
      ) engine (
        .clk_i(clk_i), .rst_i(rst_i),
        .weights_valid_i(weights_valid), .weights_ready_o(weights_ready),
        .weights_data_i(s_axis_weights_tdata),
        .rows_valid_i(codes_valid), .rows_ready_o(codes_ready),
        .rows_data_i(codes), .rows_last_i(codes_last),
        .answers_valid_o(m_axis_answers_tvalid), .answers_ready_i(m_axis_answers_tready),
        .answers_data_o(answer), .answers_last_o(m_axis_answers_tlast));
    end
  endgenerate
endmodule
`default_nettype wire
