`default_nettype none
// The ULX3S with an FT232H module on header J1, in synchronous 245 FIFO mode. The module's clock
// runs only while the host has that mode set, so it drives nothing but the bus.
module dendra_ulx3s_fifo #(
  // The build sets these from constraints/designs.
  parameter ENGINE = 0, CELLS = 2, LANES = 2, DEPTH = 256, FEATURES = 32, CLASSES = 32,
  parameter BOARD_ID = 0, CORE_HZ = 125000000, BAUD = 0, LINK_DIVISOR = 2
) (
  input  wire       clk_i,
  output wire [4:0] led_o,  // D4 to D0
  input  wire [1:0] esp32_boot_i,  // only for their pull-ups: see constraints/pins/ulx3s.lpf

  input  wire       fifo_clk_i,
  inout  wire [7:0] fifo_data_io,
  input  wire       fifo_rxf_n_i,
  input  wire       fifo_txe_n_i,
  output wire       fifo_oe_n_o,
  output wire       fifo_rd_n_o,
  output wire       fifo_wr_n_o,
  output wire       fifo_siwu_n_o
);
  localparam QUEUE_DEPTH = 512;  // rides out the bus's longest turn in the other direction

  generate
    if (BAUD != 0) begin : g_refuse
      this_board_has_no_UART refuse ();
    end
  endgenerate

  wire core_clk, link_clk, locked, rst;
  wire unused = |esp32_boot_i;

  dendra_clocks #(.CORE_HZ(CORE_HZ), .LINK_DIVISOR(LINK_DIVISOR), .ECP5(1)) clocks (
    .clk_i(clk_i), .core_clk_o(core_clk), .link_clk_o(link_clk), .locked_o(locked));
  dendra_reset reset (.clk_i(link_clk), .locked_i(locked), .rst_o(rst));

  wire rxf_n, txe_n, oe_n, rd_n, wr_n, siwu_n, drive;
  wire [7:0] from_pins, to_pins;

  dendra_ft245_pads pads (
    .clk_i(fifo_clk_i),
    .flag_pins_i({fifo_rxf_n_i, fifo_txe_n_i}), .flags_o({rxf_n, txe_n}),
    .strobe_pins_o({fifo_oe_n_o, fifo_rd_n_o, fifo_wr_n_o, fifo_siwu_n_o}),
    .strobes_i({oe_n, rd_n, wr_n, siwu_n}),
    .data_pins_io(fifo_data_io), .drive_i(drive), .data_i(to_pins), .data_o(from_pins));

  wire bus_rx_valid, bus_rx_ready, bus_tx_valid, bus_tx_ready;
  wire [7:0] bus_rx_data, bus_tx_data;

  dendra_ft245 bus (
    .clk_i(fifo_clk_i),
    .bus_rxf_n_i(rxf_n), .bus_txe_n_i(txe_n), .bus_data_i(from_pins), .bus_data_o(to_pins),
    .bus_drive_o(drive), .bus_oe_n_o(oe_n), .bus_rd_n_o(rd_n), .bus_wr_n_o(wr_n),
    .bus_siwu_n_o(siwu_n),
    .rx_valid_o(bus_rx_valid), .rx_ready_i(bus_rx_ready), .rx_data_o(bus_rx_data),
    .tx_valid_i(bus_tx_valid), .tx_ready_o(bus_tx_ready), .tx_data_i(bus_tx_data));

  wire rx_valid, tx_valid, tx_ready;
  wire [7:0] rx_data, tx_data;
  wire [2:0] unused_probes;

  // The bus's side cannot be reset without its clock. If the PLL loses its lock the queues give
  // stale bytes, which the protocol drops.
  dendra_dual_clock_fifo #(.DEPTH(QUEUE_DEPTH)) rx_queue (
    .in_clk_i(fifo_clk_i), .in_rst_i(1'b0),
    .in_valid_i(bus_rx_valid), .in_ready_o(bus_rx_ready), .in_data_i(bus_rx_data),
    .out_clk_i(link_clk), .out_rst_i(rst),
    .out_valid_o(rx_valid), .out_ready_i(1'b1), .out_data_o(rx_data));

  dendra_dual_clock_fifo #(.DEPTH(QUEUE_DEPTH)) tx_queue (
    .in_clk_i(link_clk), .in_rst_i(rst),
    .in_valid_i(tx_valid), .in_ready_o(tx_ready), .in_data_i(tx_data),
    .out_clk_i(fifo_clk_i), .out_rst_i(1'b0),
    .out_valid_o(bus_tx_valid), .out_ready_i(bus_tx_ready), .out_data_o(bus_tx_data));

  dendra_system #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES), .BOARD_ID(BOARD_ID), .BUFFER_BITS(15), .CROSSING_BITS(4)
  ) system (
    .link_clk_i(link_clk), .rst_i(rst), .core_clk_i(core_clk),
    .rx_valid_i(rx_valid), .rx_data_i(rx_data),
    .tx_valid_o(tx_valid), .tx_ready_i(tx_ready), .tx_data_o(tx_data),
    .connected_o(led_o[1]), .loaded_o(led_o[2]), .busy_o(led_o[3]), .fault_o(led_o[4]),
    .idle_o(unused_probes[0]), .row_byte_o(unused_probes[1]), .answer_end_o(unused_probes[2]));

  assign led_o[0] = !rst;
endmodule
`default_nettype wire
