`default_nettype none
// Each vendor's pair cell gives the portable one's output for all inputs, once three clocks have
// filled the pipelines.
module pair_twins #(
  parameter ECP5 = 0
) (
  input wire       clk, even, first,
  input wire [7:0] code, centre_n,
  input wire [8:0] radius_n, least
);
  wire [8:0] portable, tuned;
  reg  [2:0] filled = 0;

  dendra_pair twin (clk, code, centre_n, radius_n, even, first, least, portable);
  generate
    if (ECP5) dendra_pair_ecp5 vendor (clk, code, centre_n, radius_n, even, first, least, tuned);
    else dendra_pair_ice40 vendor (clk, code, centre_n, radius_n, even, first, least, tuned);
  endgenerate

  always @(posedge clk) filled <= {filled[1:0], 1'b1};
  always @* begin
    assert (filled == 0 || filled == 1 || filled == 3 || filled == 7);
    if (filled[2]) assert (tuned == portable);
  end
endmodule
`default_nettype wire
