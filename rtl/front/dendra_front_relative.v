`default_nettype none
`include "dendra_front.vh"
// Holds a feature until it is taken. A relative one becomes its share of itself plus its base, the
// last one that was not relative, by long division.
module dendra_front_relative (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        in_valid_i,  // only after the last feature has been taken
  input  wire [15:0] in_data_i,
  input  wire        relative_i,

  output wire        out_valid_o,
  input  wire        out_ready_i,
  output wire [15:0] out_data_o
);
  localparam TOP = `FRONT_QUOTIENT_BITS - 1;

  reg [15:0] base_q, whole_q, rest_q, out_data_q;
  reg dividing_q, out_valid_q;
  initial {dividing_q, out_valid_q} = 0;

  wire [15:0] positive = in_data_i[15] ? 16'd0 : in_data_i;
  wire [16:0] less     = {rest_q, 1'b0} - {1'b0, whole_q};
  wire goes = !less[16];
  // A 1 moves up ahead of the quotient, and counts its bits.
  wire divided = dividing_q && out_data_q[TOP];

  always @(posedge clk_i) begin
    if (in_valid_i && !relative_i) base_q <= positive;
    if (dividing_q) begin
      rest_q     <= goes ? less[15:0] : rest_q << 1;
      out_data_q <= {{15 - TOP{1'b0}}, out_data_q[TOP-1:0], goes};
    end else begin
      rest_q  <= positive;
      whole_q <= positive + base_q;
      if (in_valid_i) out_data_q <= relative_i ? 16'd1 : in_data_i;
    end
    dividing_q  <= in_valid_i ? relative_i : dividing_q && !divided;
    out_valid_q <= (in_valid_i && !relative_i) || divided || (out_valid_q && !out_ready_i);
    if (rst_i) {dividing_q, out_valid_q} <= 0;
  end

  assign out_valid_o = out_valid_q;
  assign out_data_o  = out_data_q;
endmodule
`default_nettype wire
