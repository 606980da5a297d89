// Models of the cells for which Yosys has only an outline, in the modes that synthesis uses.

// A PLL passes its input on, as the harness drives that at the core's frequency, and locks late.
// That the dividers give this frequency is checked after routing.
module late_lock (input wire clk_i, output wire locked_o);
  reg [7:0] count_q = 0;
  assign locked_o = &count_q;
  always @(posedge clk_i) if (!locked_o) count_q <= count_q + 1;
endmodule

module SB_PLL40_PAD #(
  parameter FEEDBACK_PATH = "", DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0
) (
  input wire PACKAGEPIN, RESETB, BYPASS,
  output wire PLLOUTGLOBAL, LOCK
);
  assign PLLOUTGLOBAL = PACKAGEPIN && RESETB && !BYPASS;
  late_lock lock (PLLOUTGLOBAL, LOCK);
endmodule

// With all that icebox_vlog writes out.
module SB_PLL40_CORE #(
  parameter FEEDBACK_PATH = "", DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0, PLLOUT_SELECT = "",
  parameter DELAY_ADJUSTMENT_MODE_FEEDBACK = "", DELAY_ADJUSTMENT_MODE_RELATIVE = "",
  parameter SHIFTREG_DIV_MODE = 0, FDA_FEEDBACK = 0, FDA_RELATIVE = 0, ENABLE_ICEGATE = 0,
  parameter TEST_MODE = 0
) (
  input wire REFERENCECLK, RESETB, BYPASS, EXTFEEDBACK, LATCHINPUTVALUE, SDI, SCLK,
  input wire [7:0] DYNAMICDELAY,
  output wire PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
  assign PLLOUTGLOBAL = REFERENCECLK && RESETB && !BYPASS;
  assign {PLLOUTCORE, SDO} = {PLLOUTGLOBAL, 1'b0};
  late_lock lock (PLLOUTGLOBAL, LOCK);
endmodule

module EHXPLLL #(
  parameter CLKI_DIV = 0, CLKFB_DIV = 0, CLKOP_DIV = 0, CLKOP_CPHASE = 0,
  parameter CLKOS_DIV = 0, CLKOS_CPHASE = 0, CLKOS_ENABLE = "", CLKOP_ENABLE = "", FEEDBK_PATH = ""
) (
  input wire CLKI, CLKFB, RST, STDBY, PLLWAKESYNC, ENCLKOP,
  input wire PHASESEL0, PHASESEL1, PHASEDIR, PHASESTEP, PHASELOADREG,
  output wire CLKOP, CLKOS, LOCK
);
  assign CLKOP = 1'b0;
  assign CLKOS = CLKI && !RST && !STDBY;
  late_lock lock (CLKOS, LOCK);
endmodule

module DELAYG #(parameter DEL_MODE = "") (input wire A, output wire Z);
  assign Z = A;
endmodule

// A bidirectional pad.
module TRELLIS_IO #(parameter DIR = "BIDIR") (inout wire B, input wire I, T, output wire O);
  assign B = T ? 1'bz : I;
  assign O = B;
endmodule

// The ECP5's block RAM, without initial contents: 2,048 bytes of nine bits. Ports narrower than a
// byte skip the ninth bits, and wider ones have their byte enables in the address's low bits.
module DP16KD #(
  parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
  parameter REGMODE_A = "", REGMODE_B = "", WRITEMODE_A = "", WRITEMODE_B = "",
  parameter RESETMODE = "", ASYNC_RESET_RELEASE = "", CSDECODE_A = "", CSDECODE_B = "",
  parameter CLKAMUX = "", CLKBMUX = "", GSR = ""
) (
  input wire CLKA, CEA, OCEA, WEA, RSTA, CSA2, CSA1, CSA0,
  input wire ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0,
  input wire DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6, DIA5,
    DIA4, DIA3, DIA2, DIA1, DIA0,
  output wire DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5,
    DOA4, DOA3, DOA2, DOA1, DOA0,
  input wire CLKB, CEB, OCEB, WEB, RSTB, CSB2, CSB1, CSB0,
  input wire ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0,
  input wire DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5,
    DIB4, DIB3, DIB2, DIB1, DIB0,
  output wire DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5,
    DOB4, DOB3, DOB2, DOB1, DOB0
);
  reg [8:0] bytes[0:2047];
  reg [35:0] out_a = 0, out_b = 0;

  wire [13:0] address_a = {ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3,
    ADA2, ADA1, ADA0};
  wire [17:0] in_a = {DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7,
    DIA6, DIA5, DIA4, DIA3, DIA2, DIA1, DIA0};
  assign {DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5,
    DOA4, DOA3, DOA2, DOA1, DOA0} = DATA_WIDTH_B == 36 ? out_b[17:0] : out_a[17:0];
  wire [13:0] address_b = {ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3,
    ADB2, ADB1, ADB0};
  wire [17:0] in_b = {DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7,
    DIB6, DIB5, DIB4, DIB3, DIB2, DIB1, DIB0};
  assign {DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5,
    DOB4, DOB3, DOB2, DOB1, DOB0} = DATA_WIDTH_B == 36 ? out_b[35:18] : out_b[17:0];

  function automatic [35:0] read(input integer width, input [13:0] address);
    integer count = width < 9 ? 1 : width / 9;
    read = 0;
    for (integer b = 0; b < count; b++) read[9*b+:9] = bytes[address[13:3]/count*count+b];
    if (width < 9) read = read >> address[2:0] / width * width;
  endfunction

  task automatic write(input integer width, input [13:0] address, input [35:0] data);
    if (width < 9)
      for (integer b = 0; b < width; b++)
        bytes[address[13:3]][address[2:0]/width*width+b] = data[b];
    else
      for (integer b = 0; b < width / 9; b++)
        if (width == 9 || address[b])
          bytes[address[13:3]/(width/9)*(width/9)+b] = data[9*b+:9];
  endtask

  always @(posedge CLKA)
    if (CEA) begin
      if (WEA) write(DATA_WIDTH_A, address_a, {in_b, in_a});
      else out_a <= RSTA ? 0 : read(DATA_WIDTH_A, address_a);
    end

  always @(posedge CLKB)
    if (CEB) begin
      if (WEB) write(DATA_WIDTH_B, address_b, {18'b0, in_b});
      else out_b <= RSTB ? 0 : read(DATA_WIDTH_B, address_b);
    end
endmodule
