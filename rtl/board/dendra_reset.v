`default_nettype none
// Holds rst_o from power-up, and whenever the PLL is not locked, until CLOCKS or more after it is.
module dendra_reset #(
  parameter CLOCKS = 16
) (
  input  wire clk_i,
  input  wire locked_i,
  output wire rst_o
);
  localparam COUNT_W = $clog2(CLOCKS);

  reg [COUNT_W:0] count_q;
  initial count_q = 0;
  wire locked;

  dendra_sync locked_sync (.clk_i(clk_i), .async_i(locked_i), .sync_o(locked));

  always @(posedge clk_i)
    if (!locked) count_q <= 0;
    else if (rst_o) count_q <= count_q + 1'b1;

  assign rst_o = !count_q[COUNT_W];
endmodule
`default_nettype wire
