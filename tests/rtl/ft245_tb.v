`timescale 1ns / 1ps
// The 245 bus and its pads against a chip whose flags, like the two streams, change on any clock.
// Each direction counts bytes, so one that is lost, doubled or out of order shows at once.
module ft245_tb;
  localparam PHASES = 32, PHASE_CLOCKS = 600;

  reg clk = 0, rxf_n = 1, txe_n = 1, rx_ready = 0, tx_valid = 0;
  integer read = 0, received = 0, offered = 0, written = 0, flushes = 0;
  wire oe_n, rd_n, wr_n, siwu_n, drive, rx_valid, tx_ready;
  wire [1:0] flags;
  wire [3:0] strobes;
  wire [7:0] from_pins, to_pins, rx_data;
  wire [7:0] data = oe_n ? 8'bz : rxf_n ? 8'bx : read[7:0];

  dendra_ft245_pads pads (
    .clk_i(clk), .flag_pins_i({rxf_n, txe_n}), .flags_o(flags),
    .strobe_pins_o({oe_n, rd_n, wr_n, siwu_n}), .strobes_i(strobes),
    .data_pins_io(data), .drive_i(drive), .data_i(to_pins), .data_o(from_pins));
  dendra_ft245 bus (
    .clk_i(clk), .bus_rxf_n_i(flags[1]), .bus_txe_n_i(flags[0]),
    .bus_data_i(from_pins), .bus_data_o(to_pins), .bus_drive_o(drive),
    .bus_oe_n_o(strobes[3]), .bus_rd_n_o(strobes[2]), .bus_wr_n_o(strobes[1]),
    .bus_siwu_n_o(strobes[0]),
    .rx_valid_o(rx_valid), .rx_ready_i(rx_ready), .rx_data_o(rx_data),
    .tx_valid_i(tx_valid), .tx_ready_o(tx_ready), .tx_data_i(offered[7:0]));

  always #8.333 clk = !clk;

  // The chance, in sixteenths, that each of the four parties is willing on a clock.
  integer has_data = 0, has_room = 0, takes = 0, offers = 0, seed = 1;
  function chance(input integer sixteenths);
    chance = ($random(seed) >> 8 & 15) < sixteenths;
  endfunction

  reg was_open = 0, was_driving = 0;
  always @(posedge clk) begin
    if (pads.drive_q && (!oe_n || was_open) || was_driving && !oe_n) $fatal(1, "no idle clock");
    if (!rd_n && (oe_n || !was_open)) $fatal(1, "RD# fell with OE#");
    if (!wr_n && !txe_n && data !== written[7:0]) $fatal(1, "wrote %0d as byte %0d", data, written);
    if (rx_valid && rx_data !== received[7:0]) $fatal(1, "read %0d as byte %0d", rx_data, received);
    {was_open, was_driving} <= {!oe_n, pads.drive_q};
    read     <= read + (!rd_n && !rxf_n);
    written  <= written + (!wr_n && !txe_n);
    received <= received + (rx_valid && rx_ready);
    offered  <= offered + (tx_valid && tx_ready);
    rxf_n    <= !chance(has_data);
    txe_n    <= !chance(has_room);
    rx_ready <= chance(takes);
    if (!tx_valid || tx_ready) tx_valid <= chance(offers);
  end

  always @(negedge siwu_n) flushes = flushes + 1;

  integer phase;
  initial begin
    {has_data, has_room, takes, offers} = {4{32'd16}};
    repeat (2100) @(negedge clk);
    if (read < 1000 || written < 500) $fatal(1, "slow or unfair: %0d in, %0d out", read, written);

    for (phase = 0; phase < PHASES; phase = phase + 1) begin
      has_data = phase[0] ? 16 : 11;
      has_room = phase[1] ? 15 : 8;
      takes    = phase[2] ? 14 : phase[4] ? 1 : 8;
      offers   = phase[3] ? 16 : 3;
      repeat (PHASE_CLOCKS) @(negedge clk);
    end

    if (flushes != 0) $fatal(1, "SIWU# fell in mid-stream");
    {has_data, has_room, takes, offers} = {32'd0, 32'd16, 32'd16, 32'd0};
    repeat (4500) @(negedge clk);
    if (received != read || written != offered) $fatal(1, "bytes were left behind");
    if (flushes != 1 || !siwu_n) $fatal(1, "SIWU# fell %0d times", flushes);
    $display("PASSED");
    $finish;
  end
endmodule
