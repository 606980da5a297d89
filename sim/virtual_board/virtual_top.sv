`default_nettype none
// A board's own top, BOARD_TOP, with the same pins whichever it is, and a signal that tells the
// harness when the core needs its clock. FIFO is defined for the 245 bus, ESP32 for a ULX3S.
module virtual_top #(
  parameter ENGINE = 0, CELLS = 2, LANES = 2, DEPTH = 256, FEATURES = 32, CLASSES = 32,
  parameter BOARD_ID = 0, CORE_HZ = 0, BAUD = 0, LINK_DIVISOR = 1
) (
  input  wire        core_clk_i,
  input  wire        link_clk_i,
  output wire [31:0] core_hz_o,
  output wire [31:0] link_hz_o,
  output wire        core_awake_o,

  input  wire        uart_rx_i,
  output wire        uart_tx_o,

  input  wire        fifo_clk_i,
  input  wire        fifo_rxf_n_i,
  input  wire        fifo_txe_n_i,
  input  wire [7:0]  fifo_data_i,  // the chip drives it while OE# is low
  output wire [7:0]  fifo_data_o,
  output wire        fifo_drive_o,
  output wire        fifo_oe_n_o,
  output wire        fifo_rd_n_o,
  output wire        fifo_wr_n_o,
  output wire        fifo_siwu_n_o
);
  assign core_hz_o = CORE_HZ;
  assign link_hz_o = CORE_HZ / LINK_DIVISOR;

`ifdef FIFO
  wire [7:0] bus = fifo_oe_n_o ? 8'bz : fifo_data_i;
  wire unused = uart_rx_i;
  assign uart_tx_o    = 1'b1;
  assign fifo_data_o  = bus;
  assign fifo_drive_o = top.pads.drive_q;
  `define SYSTEM top.system
  `define LINE_PINS .fifo_data_io(bus), .*
`else
  wire unused = |{fifo_clk_i, fifo_rxf_n_i, fifo_txe_n_i, fifo_data_i};
  assign {fifo_data_o, fifo_drive_o} = 0;
  assign {fifo_oe_n_o, fifo_rd_n_o, fifo_wr_n_o, fifo_siwu_n_o} = 4'b1111;
  `define SYSTEM top.board.system
  `define LINE_PINS .*
`endif

`ifdef ESP32
  wire [1:0] esp32_boot_i = 2'b11;
`endif

  /* verilator lint_off PINCONNECTEMPTY */
  `BOARD_TOP #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES), .BOARD_ID(BOARD_ID), .CORE_HZ(CORE_HZ), .BAUD(BAUD),
    .LINK_DIVISOR(LINK_DIVISOR)
  ) top (.clk_i(core_clk_i), .led_o(), `LINE_PINS);
  /* verilator lint_on PINCONNECTEMPTY */

  // The core's clock stops once its pipelines have settled. `make test-netlists` never stops it.
  localparam [4:0] SETTLING_CLOCKS = 20;
  reg [4:0] settling_q;
  initial settling_q = SETTLING_CLOCKS;

  always @(posedge core_clk_i)
    if (!`SYSTEM.idle_o) settling_q <= SETTLING_CLOCKS;
    else if (settling_q != 0) settling_q <= settling_q - 1'b1;

  assign core_awake_o = !`SYSTEM.idle_o || settling_q != 0;
endmodule
`default_nettype wire
