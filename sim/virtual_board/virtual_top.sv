`default_nettype none
// A board's own top, BOARD_TOP, with the same pins whichever it is, and a signal that tells the
// harness when the core needs its clock. FIFO is defined for the 245 bus, and TREE for that engine.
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

  /* verilator lint_off PINCONNECTEMPTY */
  `BOARD_TOP #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES), .BOARD_ID(BOARD_ID), .CORE_HZ(CORE_HZ), .BAUD(BAUD),
    .LINK_DIVISOR(LINK_DIVISOR)
  ) top (.clk_i(core_clk_i), .led_o(), `LINE_PINS);
  /* verilator lint_on PINCONNECTEMPTY */

  // These names reach into the design only to skip idle clocks. `make test-netlists` does without.
`ifdef TREE
  wire computing = `SYSTEM.core.g_tree.engine.busy || `SYSTEM.core.g_tree.engine.answers.reading_q;
`else
  wire computing = `SYSTEM.core.g_array.engine.running;
`endif

  // The link wakes the core by a reset, or by a move at its end of either queue.
  `define CROSSING `SYSTEM.crossing
  wire called = `CROSSING.flush_o || `CROSSING.to_core.write_q != `CROSSING.to_core.write_seen;
  wire room_made = `CROSSING.from_core.read_q != `CROSSING.from_core.read_seen;
  wire took = `CROSSING.core_out_valid_o && `CROSSING.core_out_ready_i;
  wire gave = `CROSSING.core_in_valid_i && `CROSSING.core_in_ready_o;

  // The core then runs on until its pipelines have settled.
  localparam [6:0] ENGINE_CLOCKS = 64, ANSWER_CLOCKS = 16;
  reg [6:0] settling_q = ENGINE_CLOCKS;

  always @(posedge core_clk_i)
    if (called || took || computing) settling_q <= ENGINE_CLOCKS;
    else if ((room_made || gave) && settling_q <= ANSWER_CLOCKS) settling_q <= ANSWER_CLOCKS;
    else if (settling_q != 0) settling_q <= settling_q - 1'b1;

  assign core_awake_o = called || room_made || settling_q != 0;
endmodule
`default_nettype wire
