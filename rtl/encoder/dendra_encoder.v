`default_nettype none
`include "dendra_encoder.vh"
// Stands between the core's ports and its engine. It keeps the table at the head of an image,
// turns raw rows into codes, and marks as rejected the answers of rows that fail the guard.
module dendra_encoder #(
  parameter WORDS = 1024,
  parameter LANES = 4
) (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        image_valid_i,    // a byte is taken on any clock; a reset ends the image
  input  wire [ 7:0] image_data_i,
  output wire        weights_valid_o,  // the weights are the rest of the image
  output wire        loaded_o,         // the last image came as far as its weights

  input  wire        values_valid_i,
  output wire        values_ready_o,
  input  wire [15:0] values_data_i,
  input  wire        values_last_i,
  output wire        mid_row_o,
  output wire        codes_valid_o,
  input  wire        codes_ready_i,
  output wire [ 7:0] codes_data_o,
  output wire        codes_last_o,

  input  wire        answer_taken_i,   // its last byte
  output wire        answer_outside_o  // whether the oldest unanswered row failed the guard
);
  localparam ADDRESS_W = $clog2(WORDS);

  generate
    if (WORDS < `ENCODER_MIN_WORDS) begin : g_refuse
      ENCODER_must_be_0_or_at_least_256 refuse ();
    end
  endgenerate

  reg [`ENCODER_OUTSIDE_BIT:0] word_q;
  reg [ADDRESS_W-1:0] address_q;
  reg [1:0] byte_q;
  reg write_q, in_weights_q, loaded_q;
  initial {address_q, byte_q, write_q, in_weights_q, loaded_q} = 0;

  wire table_byte = image_valid_i && !in_weights_q;
  wire word_whole = table_byte && byte_q == 3;

  always @(posedge clk_i) begin
    if (table_byte) byte_q <= byte_q + 2'd1;
    if (word_whole) word_q[`ENCODER_OUTSIDE_BIT] <= image_data_i[`ENCODER_OUTSIDE_BIT%8];
    else if (table_byte) word_q[23:0] <= {image_data_i, word_q[23:8]};
    write_q <= word_whole;
    if (write_q) address_q <= address_q + 1'b1;
    if (word_whole && image_data_i[`ENCODER_FINAL_BIT%8]) in_weights_q <= 1'b1;
    if (image_valid_i && !rst_i) loaded_q <= in_weights_q;
    if (rst_i) {address_q, byte_q, write_q, in_weights_q} <= 0;
  end

  assign loaded_o        = loaded_q;
  assign weights_valid_o = in_weights_q && image_valid_i;

  wire verdict_valid, verdict_room, verdict_outside, unused_verdict_waits;

  dendra_search #(.WORDS(WORDS)) search (
    .clk_i(clk_i), .rst_i(rst_i || !loaded_q),
    .write_i(write_q), .write_address_i(address_q), .write_word_i(word_q),
    .in_valid_i(values_valid_i), .in_ready_o(values_ready_o),
    .in_value_i(values_data_i), .in_last_i(values_last_i), .mid_row_o(mid_row_o),
    .out_valid_o(codes_valid_o), .out_ready_i(codes_ready_i),
    .out_code_o(codes_data_o), .out_last_o(codes_last_o),
    .verdict_valid_o(verdict_valid), .verdict_room_i(verdict_room),
    .verdict_outside_o(verdict_outside));

  // Room for the batch that the engine runs and the one that it gathers. A verdict is here in two
  // clocks, long before its answer.
  dendra_fifo #(.WIDTH(1), .DEPTH(2 << $clog2(LANES))) verdicts (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(verdict_valid), .in_ready_o(verdict_room), .in_data_i(verdict_outside),
    .out_valid_o(unused_verdict_waits), .out_ready_i(answer_taken_i),
    .out_data_o(answer_outside_o));
endmodule
`default_nettype wire
