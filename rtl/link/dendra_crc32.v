`default_nettype none
// The CRC-32 of zlib and Ethernet, a byte a clock. The checksum is the inverse of state_o.
module dendra_crc32 (
  input  wire        clk_i,
  input  wire        clear_i,
  input  wire        valid_i,
  input  wire [7:0]  data_i,
  output wire [31:0] state_o
);
  localparam [31:0] POLYNOMIAL = 32'hEDB88320;

  // What a byte that leaves the register folds back into it.
  function [31:0] remainder(input [7:0] leaving);
    integer b;
    begin
      remainder = {24'd0, leaving};
      for (b = 0; b < 8; b = b + 1)
        remainder = (remainder >> 1) ^ (POLYNOMIAL & {32{remainder[0]}});
    end
  endfunction

  reg [31:0] state_q;

  always @(posedge clk_i)
    if (clear_i) state_q <= ~32'd0;
    else if (valid_i) state_q <= (state_q >> 8) ^ remainder(state_q[7:0] ^ data_i);

  assign state_o = state_q;
endmodule
`default_nettype wire
