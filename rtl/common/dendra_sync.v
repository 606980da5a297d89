`default_nettype none
// Brings signals from a pin or another clock into this one, two clocks later. Bits may arrive a
// clock apart, so a value of several bits must change one bit at a time.
module dendra_sync #(
  parameter WIDTH = 1,
  parameter [WIDTH-1:0] INITIAL = 0  // the output until the input has come through
) (
  input  wire             clk_i,
  input  wire [WIDTH-1:0] async_i,
  output wire [WIDTH-1:0] sync_o
);
  (* async_reg = "true" *) reg [WIDTH-1:0] caught_q;
  (* async_reg = "true" *) reg [WIDTH-1:0] settled_q;
  initial {caught_q, settled_q} = {2{INITIAL}};

  always @(posedge clk_i) begin
    caught_q  <= async_i;
    settled_q <= caught_q;
  end

  assign sync_o = settled_q;
endmodule
`default_nettype wire
