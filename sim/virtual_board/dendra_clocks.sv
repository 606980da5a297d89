`default_nettype none
// Takes the place of rtl/board/dendra_clocks.v, so that the harness can drive each clock by itself.
module dendra_clocks #(
  parameter CORE_HZ = 0, LINK_DIVISOR = 1, ECP5 = 0, PLL_PAD = 0
) (
  input  wire clk_i,
  output wire core_clk_o,
  output wire link_clk_o,
  output wire locked_o
);
  wire unused = |{CORE_HZ[0], LINK_DIVISOR[0], ECP5[0], PLL_PAD[0]};

  assign core_clk_o = clk_i;
  assign link_clk_o = virtual_top.link_clk_i;
  assign locked_o   = 1'b1;
endmodule
`default_nettype wire
