`default_nettype none
`include "dendra_model.vh"
// A classifier that needs no host, for the iCEBreaker. Its model is in the bitstream.
//
// It reads rows from the UART, each feature as two bytes with the low one first, and sends each
// answer back. The LEDs show the last answer. A pause of 29 ms drops an unfinished row.
module dendra_example #(
  parameter IMAGE   = "image.hex",
  parameter CORE_HZ = 36000000,
  parameter BAUD    = 1000000
) (
  input  wire       clk_i,
  input  wire       uart_rx_i,
  output wire       uart_tx_o,
  output reg  [4:0] class_o,  // the nearest class's number
  output wire       accepted_n_o,
  output wire       rejected_n_o
);
  localparam RAM_WAKE_US = 10;  // an iCE40's block RAM reads zeros for about 3 us after power-up
  localparam PAUSE_W = 20;
  localparam BYTE_W = $clog2(2 * `DENDRA_MODEL_ROW_VALUES);
  localparam LAST_BYTE = 2 * `DENDRA_MODEL_ROW_VALUES - 1;

  wire clk, locked, starting, rx_valid;
  wire [7:0] rx_data;

  dendra_pll_ice40 #(.OUT_HZ(CORE_HZ), .OWN_PAD(1)) pll (
    .clk_i(clk_i), .clk_o(clk), .locked_o(locked));
  dendra_reset #(.CLOCKS(CORE_HZ / 1000000 * RAM_WAKE_US)) reset (
    .clk_i(clk), .locked_i(locked), .rst_o(starting));
  dendra_uart_rx #(.CLK_HZ(CORE_HZ), .BAUD(BAUD)) receiver (
    .clk_i(clk), .rst_i(starting), .line_i(uart_rx_i),
    .out_valid_o(rx_valid), .out_data_o(rx_data));

  // The core keeps its model through a reset, so a reset is the way to drop half a row.
  reg [PAUSE_W:0] pause_q;
  reg rst_q;
  initial pause_q = 0;
  initial rst_q = 1'b1;

  always @(posedge clk) begin
    if (rx_valid) pause_q <= 0;
    else if (!pause_q[PAUSE_W]) pause_q <= pause_q + 1'b1;
    rst_q <= starting || (pause_q[PAUSE_W] && !rx_valid);
  end

  // Two bytes make a value. The core takes it long before the next byte is whole.
  reg [BYTE_W-1:0] byte_q;
  reg [15:0] value_q;
  reg value_valid_q, value_last_q;
  initial {byte_q, value_valid_q} = 0;
  wire value_ready;
  wire row_ends = byte_q == LAST_BYTE[BYTE_W-1:0];

  always @(posedge clk) begin
    if (value_ready || rst_q) value_valid_q <= 1'b0;
    if (rst_q) byte_q <= 0;
    if (rx_valid) begin
      value_q       <= {rx_data, value_q[15:8]};
      value_valid_q <= byte_q[0];
      value_last_q  <= row_ends;
      byte_q        <= row_ends ? 0 : byte_q + 1'b1;
    end
  end

  wire image_valid, image_ready, image_last, unused_loaded;
  wire answer_valid, answer_ready, answer_last;
  wire [7:0] image_data, answer_data;

  dendra_rom #(.FILE(IMAGE), .BYTES(`DENDRA_MODEL_IMAGE_BYTES)) rom (
    .clk_i(clk), .rst_i(rst_q), .done_o(unused_loaded),
    .m_axis_tvalid(image_valid), .m_axis_tready(image_ready),
    .m_axis_tdata(image_data), .m_axis_tlast(image_last));

  dendra_core #(
    .ENGINE(`DENDRA_MODEL_ENGINE), .CELLS(`DENDRA_MODEL_CELLS), .LANES(`DENDRA_MODEL_LANES),
    .DEPTH(`DENDRA_MODEL_DEPTH), .FEATURES(`DENDRA_MODEL_FEATURES),
    .CLASSES(`DENDRA_MODEL_CLASSES), .ENCODER(`DENDRA_MODEL_ENCODER)
  ) core (
    .clk_i(clk), .rst_i(rst_q),
    .s_axis_weights_tvalid(image_valid), .s_axis_weights_tready(image_ready),
    .s_axis_weights_tdata(image_data), .s_axis_weights_tlast(image_last),
    .s_axis_rows_tvalid(value_valid_q), .s_axis_rows_tready(value_ready),
    .s_axis_rows_tdata(value_q), .s_axis_rows_tlast(value_last_q),
    .m_axis_answers_tvalid(answer_valid), .m_axis_answers_tready(answer_ready),
    .m_axis_answers_tdata(answer_data), .m_axis_answers_tlast(answer_last));

  dendra_uart_tx #(.CLK_HZ(CORE_HZ), .BAUD(BAUD)) transmitter (
    .clk_i(clk), .rst_i(starting), .line_o(uart_tx_o),
    .in_valid_i(answer_valid), .in_ready_o(answer_ready), .in_data_i(answer_data));

  // An answer begins with the class, and its very last bit says whether the row is accepted.
  reg first_q, accepted_q, rejected_q;
  initial {class_o, accepted_q, rejected_q} = 0;
  initial first_q = 1'b1;

  always @(posedge clk) begin
    if (answer_valid && answer_ready) begin
      first_q <= answer_last;
      if (first_q) class_o <= answer_data[4:0];
      if (answer_last) {accepted_q, rejected_q} <= {answer_data[7], !answer_data[7]};
    end
    if (rst_q) first_q <= 1'b1;
  end

  assign accepted_n_o = !accepted_q;
  assign rejected_n_o = !rejected_q;
endmodule
`default_nettype wire
