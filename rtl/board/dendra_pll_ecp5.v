`default_nettype none
// Makes OUT_HZ, exactly, from a 25 MHz oscillator. Its portable twin is a wire: a simulation
// drives clk_i at OUT_HZ.
module dendra_pll_ecp5 #(
  parameter OUT_HZ = 125000000
) (
  input  wire clk_i,
  output wire clk_o,
  output wire locked_o
);
  localparam IN_HZ = 25000000, VCO_MIN_HZ = 400000000, VCO_MAX_HZ = 800000000;

  // The loop closes at 25 MHz through CLKOP, since the phase detector needs 10 MHz or more and so
  // the input cannot be divided far. The VCO is then a multiple of both frequencies. This gives its
  // ratio to OUT_HZ, as near as can be to the best one; or 0.
  function integer output_divisor(input integer best);
    integer d;
    begin
      output_divisor = 0;
      for (d = (VCO_MIN_HZ + OUT_HZ - 1) / OUT_HZ; d <= VCO_MAX_HZ / OUT_HZ; d = d + 1)
        if (OUT_HZ * d % IN_HZ == 0 && (output_divisor == 0 || d - best < best - output_divisor))
          output_divisor = d;
    end
  endfunction

  localparam CLKOS_DIV = output_divisor(((VCO_MIN_HZ + VCO_MAX_HZ) / 2 + OUT_HZ / 2) / OUT_HZ);
  localparam CLKOP_DIV = OUT_HZ * CLKOS_DIV / IN_HZ;

  generate
    if (CLKOP_DIV == 0) begin : g_refuse
      the_PLL_cannot_make_this_frequency refuse ();
    end
  endgenerate

`ifdef DENDRA_ECP5
  wire feedback;

  // The analogue settings are those of Project Trellis's ecppll.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV(1), .CLKFB_DIV(1), .FEEDBK_PATH("CLKOP"),
    .CLKOP_ENABLE("ENABLED"), .CLKOP_DIV(CLKOP_DIV), .CLKOP_CPHASE(CLKOP_DIV / 2),
    .CLKOS_ENABLE("ENABLED"), .CLKOS_DIV(CLKOS_DIV), .CLKOS_CPHASE(CLKOS_DIV / 2)
  ) pll (
    .CLKI(clk_i), .CLKOP(feedback), .CLKFB(feedback), .CLKOS(clk_o), .LOCK(locked_o),
    .RST(1'b0), .STDBY(1'b0), .PLLWAKESYNC(1'b0), .ENCLKOP(1'b0),
    .PHASESEL0(1'b0), .PHASESEL1(1'b0), .PHASEDIR(1'b1), .PHASESTEP(1'b1), .PHASELOADREG(1'b1));
`else
  assign clk_o    = clk_i;
  assign locked_o = 1'b1;
`endif
endmodule
`default_nettype wire
