`default_nettype none
// Puts the synthesised netlist of BOARD_TOP on the virtual board, with nothing but its pins.
// It takes the place of sim/virtual_board/virtual_top.sv. FIFO is defined for the 245 bus.
module netlist_top #(
  parameter CORE_HZ = 0, LINK_HZ = 0
) (
  input  wire        core_clk_i,
  input  wire        link_clk_i,  // the netlist divides its own
  output wire [31:0] core_hz_o,
  output wire [31:0] link_hz_o,
  output wire        core_awake_o,

  input  wire        uart_rx_i,
  output wire        uart_tx_o,

  input  wire        fifo_clk_i,
  input  wire        fifo_rxf_n_i,
  input  wire        fifo_txe_n_i,
  input  wire [7:0]  fifo_data_i,
  output wire [7:0]  fifo_data_o,
  output wire        fifo_drive_o,
  output wire        fifo_oe_n_o,
  output wire        fifo_rd_n_o,
  output wire        fifo_wr_n_o,
  output wire        fifo_siwu_n_o
);
  assign core_hz_o = CORE_HZ;
  assign link_hz_o = LINK_HZ;

  // The clock may stop while the host waits for USB, once the pins have been silent for longer than
  // any timer of the link.
  localparam SETTLING_CLOCKS = 3000 * (CORE_HZ / LINK_HZ);
  wire active = !(uart_rx_i && uart_tx_o && fifo_rxf_n_i && fifo_wr_n_o);
  integer settling_q = SETTLING_CLOCKS;

  always @(posedge core_clk_i) settling_q <= active ? SETTLING_CLOCKS : settling_q - 1;
  assign core_awake_o = active || settling_q > 0;

  wire [1:0] esp32_boot_i = 2'b11;

`ifdef FIFO
  wire [7:0] bus = fifo_oe_n_o ? 8'bz : fifo_data_i;
  assign fifo_data_o  = bus;
  assign fifo_drive_o = fifo_oe_n_o && bus !== 8'bz;
  assign uart_tx_o    = 1'b1;
  `BOARD_TOP top (.clk_i(core_clk_i), .led_o(), .fifo_data_io(bus), .*);
`else
  assign {fifo_data_o, fifo_drive_o} = 0;
  assign {fifo_oe_n_o, fifo_rd_n_o, fifo_wr_n_o, fifo_siwu_n_o} = 4'b1111;
  `BOARD_TOP top (.clk_i(core_clk_i), .led_o(), .*);
`endif
endmodule
`default_nettype wire
