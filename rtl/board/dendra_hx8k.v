`default_nettype none
// The iCE40-HX8K breakout board, on the UART of its FT2232H.
module dendra_hx8k #(
  // The build sets these from constraints/designs.
  parameter ENGINE = 0, CELLS = 2, LANES = 2, DEPTH = 256, FEATURES = 32, CLASSES = 32,
  parameter BOARD_ID = 0, CORE_HZ = 150000000, BAUD = 6000000, LINK_DIVISOR = 3
) (
  input  wire       clk_i,
  input  wire       uart_rx_i,
  output wire       uart_tx_o,
  output wire [4:0] led_o  // D6 to D2
);
  wire core_clk, link_clk, locked;

  dendra_clocks #(.CORE_HZ(CORE_HZ), .LINK_DIVISOR(LINK_DIVISOR)) clocks (
    .clk_i(clk_i), .core_clk_o(core_clk), .link_clk_o(link_clk), .locked_o(locked));

  dendra_uart_board #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES), .BOARD_ID(BOARD_ID), .LINK_HZ(CORE_HZ / LINK_DIVISOR), .BAUD(BAUD),
    .BUFFER_BITS(10)
  ) board (
    .core_clk_i(core_clk), .link_clk_i(link_clk), .locked_i(locked),
    .uart_rx_i(uart_rx_i), .uart_tx_o(uart_tx_o), .status_o(led_o));
endmodule
`default_nettype wire
