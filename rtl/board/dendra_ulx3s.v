`default_nettype none
// The ULX3S (ECP5, any size), on the UART of its FT231X.
module dendra_ulx3s #(
  // The build sets these from constraints/designs.
  parameter ENGINE = 0, CELLS = 2, LANES = 2, DEPTH = 256, FEATURES = 32, CLASSES = 32,
  parameter BOARD_ID = 0, CORE_HZ = 125000000, BAUD = 3000000, LINK_DIVISOR = 5
) (
  input  wire       clk_i,
  input  wire [1:0] esp32_boot_i,  // only for their pull-ups: see constraints/pins/ulx3s.lpf
  input  wire       uart_rx_i,
  output wire       uart_tx_o,
  output wire [4:0] led_o  // D4 to D0
);
  wire core_clk, link_clk, locked;
  wire unused = |esp32_boot_i;

  dendra_clocks #(.CORE_HZ(CORE_HZ), .LINK_DIVISOR(LINK_DIVISOR), .ECP5(1)) clocks (
    .clk_i(clk_i), .core_clk_o(core_clk), .link_clk_o(link_clk), .locked_o(locked));

  dendra_uart_board #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES), .BOARD_ID(BOARD_ID), .LINK_HZ(CORE_HZ / LINK_DIVISOR), .BAUD(BAUD),
    .BUFFER_BITS(13)
  ) board (
    .core_clk_i(core_clk), .link_clk_i(link_clk), .locked_i(locked),
    .uart_rx_i(uart_rx_i), .uart_tx_o(uart_tx_o), .status_o(led_o));
endmodule
`default_nettype wire
