`default_nettype none
// Makes OUT_HZ, exactly, from a 12 MHz oscillator. Its portable twin is a wire: a simulation
// drives clk_i at OUT_HZ.
module dendra_pll_ice40 #(
  parameter OUT_HZ  = 48000000,
  parameter OWN_PAD = 0  // whether clk_i is the PLL's own pin, which nothing else may then read
) (
  input  wire clk_i,
  output wire clk_o,
  output wire locked_o
);
  localparam IN_HZ = 12000000, VCO_MIN_HZ = 533000000, VCO_MAX_HZ = 1066000000;
  localparam DIVQ = $clog2((VCO_MIN_HZ + OUT_HZ - 1) / OUT_HZ);
  localparam VCO_HZ = OUT_HZ << DIVQ;
  localparam DIVF = VCO_HZ / IN_HZ - 1;

  generate
    if (IN_HZ * (DIVF + 1) != VCO_HZ || VCO_HZ > VCO_MAX_HZ || DIVQ < 1 || DIVQ > 5) begin : g_refuse
      the_PLL_cannot_make_this_frequency refuse ();
    end
  endgenerate

`ifdef DENDRA_ICE40
  generate
    if (OWN_PAD) begin : g_pad
      SB_PLL40_PAD #(
        .FEEDBACK_PATH("SIMPLE"), .DIVR(4'd0), .DIVF(DIVF[6:0]), .DIVQ(DIVQ[2:0]), .FILTER_RANGE(3'd1)
      ) pll (
        .PACKAGEPIN(clk_i), .PLLOUTGLOBAL(clk_o), .LOCK(locked_o), .RESETB(1'b1), .BYPASS(1'b0));
    end else begin : g_core
      SB_PLL40_CORE #(
        .FEEDBACK_PATH("SIMPLE"), .DIVR(4'd0), .DIVF(DIVF[6:0]), .DIVQ(DIVQ[2:0]), .FILTER_RANGE(3'd1)
      ) pll (
        .REFERENCECLK(clk_i), .PLLOUTGLOBAL(clk_o), .LOCK(locked_o), .RESETB(1'b1), .BYPASS(1'b0));
    end
  endgenerate
`else
  wire unused = OWN_PAD != 0;
  assign clk_o    = clk_i;
  assign locked_o = 1'b1;
`endif
endmodule
`default_nettype wire
