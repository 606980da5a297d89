`default_nettype none
// One register on each pin of the 245 bus. All start high, with the data pins released.
// On an ECP5 they sit in the pads, and inputs are delayed to need no hold time, as the chip
// promises none.
module dendra_ft245_pads (
  input  wire       clk_i,
  input  wire [1:0] flag_pins_i,
  output wire [1:0] flags_o,
  output wire [3:0] strobe_pins_o,
  input  wire [3:0] strobes_i,
  inout  wire [7:0] data_pins_io,
  input  wire       drive_i,
  input  wire [7:0] data_i,
  output wire [7:0] data_o
);
`ifdef DENDRA_ECP5
  wire [7:0] data_in, data_out, released;
  wire [9:0] delayed;

  BB pad[7:0] (.B(data_pins_io), .O(data_in), .I(data_out), .T(released));
  DELAYG #(.DEL_MODE("SCLK_ZEROHOLD")) delay[9:0] (.A({flag_pins_i, data_in}), .Z(delayed));
  IFS1P3BX in[9:0] (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(delayed), .Q({flags_o, data_o}));
  // Kept, because each pad needs a tristate register of its own.
  (* keep *) OFS1P3BX out[19:0] (
    .SCLK(clk_i), .SP(1'b1), .PD(1'b0),
    .D({strobes_i, data_i, {8{!drive_i}}}), .Q({strobe_pins_o, data_out, released}));
`else
  reg [1:0] flags_q;
  reg [3:0] strobes_q;
  reg [7:0] data_in_q, data_out_q;
  reg drive_q;
  initial drive_q = 0;
  initial flags_q = 2'b11;
  initial strobes_q = 4'b1111;

  always @(posedge clk_i) begin
    flags_q    <= flag_pins_i;
    strobes_q  <= strobes_i;
    data_in_q  <= data_pins_io;
    data_out_q <= data_i;
    drive_q    <= drive_i;
  end

  assign flags_o       = flags_q;
  assign strobe_pins_o = strobes_q;
  assign data_o        = data_in_q;

  genvar pin;
  generate
    for (pin = 0; pin < 8; pin = pin + 1) begin : g_driver
      bufif1 driver (data_pins_io[pin], data_out_q[pin], drive_q);
    end
  endgenerate
`endif
endmodule
`default_nettype wire
