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
  localparam CLKI_DIV_MAX = 8;  // the phase detector needs 3.125 MHz

  // The smallest divisor of the input that has OUT_HZ as a multiple, or 0.
  function integer input_divisor(input integer largest);
    integer d;
    begin
      input_divisor = 0;
      for (d = largest; d > 0; d = d - 1)
        if (OUT_HZ % IN_HZ * d % IN_HZ == 0) input_divisor = d;
    end
  endfunction

  localparam CLKI_DIV = input_divisor(CLKI_DIV_MAX);
  localparam CLKOP_DIV = ((VCO_MIN_HZ + VCO_MAX_HZ) / 2 + OUT_HZ / 2) / OUT_HZ;

  generate
    if (CLKI_DIV == 0 || CLKOP_DIV < 2) begin : g_refuse
      the_PLL_cannot_make_this_frequency refuse ();
    end
  endgenerate

`ifdef DENDRA_ECP5
  // The analogue settings are those of Project Trellis's ecppll.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV(CLKI_DIV), .CLKFB_DIV(OUT_HZ * CLKI_DIV / IN_HZ), .CLKOP_DIV(CLKOP_DIV),
    .CLKOP_ENABLE("ENABLED"), .CLKOP_CPHASE(CLKOP_DIV / 2), .FEEDBK_PATH("CLKOP")
  ) pll (
    .CLKI(clk_i), .CLKOP(clk_o), .CLKFB(clk_o), .LOCK(locked_o),
    .RST(1'b0), .STDBY(1'b0), .PLLWAKESYNC(1'b0), .ENCLKOP(1'b0),
    .PHASESEL0(1'b0), .PHASESEL1(1'b0), .PHASEDIR(1'b1), .PHASESTEP(1'b1), .PHASELOADREG(1'b1));
`else
  assign clk_o    = clk_i;
  assign locked_o = 1'b1;
`endif
endmodule
`default_nettype wire
