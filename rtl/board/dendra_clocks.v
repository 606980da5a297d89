`default_nettype none
// A board's two clocks: the core's from the PLL, and that divided for the link, which then need not
// be placed with care. The divided clock has a skew of its own, so the two count as unrelated.
module dendra_clocks #(
  parameter CORE_HZ      = 96000000,
  parameter LINK_DIVISOR = 2,
  parameter ECP5         = 0,  // the chip's family; 0 is iCE40
  parameter PLL_PAD      = 0   // iCE40: whether clk_i is the PLL's own pin
) (
  input  wire clk_i,
  output wire core_clk_o,
  output wire link_clk_o,
  output wire locked_o
);
  generate
    if (ECP5 != 0) begin : g_ecp5
      dendra_pll_ecp5 #(.OUT_HZ(CORE_HZ)) pll (
        .clk_i(clk_i), .clk_o(core_clk_o), .locked_o(locked_o));
    end else begin : g_ice40
      dendra_pll_ice40 #(.OUT_HZ(CORE_HZ), .OWN_PAD(PLL_PAD)) pll (
        .clk_i(clk_i), .clk_o(core_clk_o), .locked_o(locked_o));
    end

    if (LINK_DIVISOR == 1) begin : g_same
      assign link_clk_o = core_clk_o;
    end else begin : g_divided
      localparam COUNT_W = $clog2(LINK_DIVISOR);
      localparam LAST = LINK_DIVISOR - 1, FIRST_HIGH = LINK_DIVISOR / 2;

      reg [COUNT_W-1:0] count_q;
      reg clk_q;
      initial {count_q, clk_q} = 0;

      always @(posedge core_clk_o) begin
        count_q <= count_q == LAST[COUNT_W-1:0] ? 0 : count_q + 1'b1;
        clk_q   <= count_q >= FIRST_HIGH[COUNT_W-1:0];
      end

      assign link_clk_o = clk_q;
    end
  endgenerate
endmodule
`default_nettype wire
