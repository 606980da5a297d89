`default_nettype none
// All of a UART board but its clocks.
module dendra_uart_board #(
  parameter ENGINE = 0, CELLS = 2, LANES = 2, DEPTH = 256, FEATURES = 32, CLASSES = 32,
  parameter BOARD_ID = 0, LINK_HZ = 48000000, BAUD = 6000000, BUFFER_BITS = 10
) (
  input  wire       core_clk_i,
  input  wire       link_clk_i,
  input  wire       locked_i,
  input  wire       uart_rx_i,
  output wire       uart_tx_o,
  output wire [4:0] status_o  // fault, busy, loaded, connected, running
);
  wire rst, rx_valid, tx_valid, tx_ready;
  wire [7:0] rx_data, tx_data;
  wire [2:0] unused_probes;

  dendra_reset reset (.clk_i(link_clk_i), .locked_i(locked_i), .rst_o(rst));

  dendra_uart_rx #(.CLK_HZ(LINK_HZ), .BAUD(BAUD)) receiver (
    .clk_i(link_clk_i), .rst_i(rst), .line_i(uart_rx_i),
    .out_valid_o(rx_valid), .out_data_o(rx_data));

  dendra_uart_tx #(.CLK_HZ(LINK_HZ), .BAUD(BAUD)) transmitter (
    .clk_i(link_clk_i), .rst_i(rst), .line_o(uart_tx_o),
    .in_valid_i(tx_valid), .in_ready_o(tx_ready), .in_data_i(tx_data));

  dendra_system #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES), .BOARD_ID(BOARD_ID), .BUFFER_BITS(BUFFER_BITS), .CROSSING_BITS(2)
  ) system (
    .link_clk_i(link_clk_i), .rst_i(rst), .core_clk_i(core_clk_i),
    .rx_valid_i(rx_valid), .rx_data_i(rx_data),
    .tx_valid_o(tx_valid), .tx_ready_i(tx_ready), .tx_data_o(tx_data),
    .connected_o(status_o[1]), .loaded_o(status_o[2]), .busy_o(status_o[3]), .fault_o(status_o[4]),
    .idle_o(unused_probes[0]), .row_byte_o(unused_probes[1]), .answer_end_o(unused_probes[2]));

  assign status_o[0] = !rst;
endmodule
`default_nettype wire
