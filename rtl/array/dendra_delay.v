`default_nettype none
// Delays a bus by any number of clocks, none included.
module dendra_delay #(
  parameter WIDTH  = 1,
  parameter CLOCKS = 1
) (
  input  wire             clk_i,
  input  wire [WIDTH-1:0] data_i,
  output wire [WIDTH-1:0] data_o
);
  generate
    if (CLOCKS == 0) begin : direct
      wire unused_clock = clk_i;
      assign data_o = data_i;
    end else begin : delayed
      reg [WIDTH*CLOCKS-1:0] line_q;
      integer n;
      always @(posedge clk_i) begin
        line_q[WIDTH-1:0] <= data_i;
        for (n = 1; n < CLOCKS; n = n + 1) line_q[WIDTH*n+:WIDTH] <= line_q[WIDTH*(n-1)+:WIDTH];
      end
      assign data_o = line_q[WIDTH*(CLOCKS-1)+:WIDTH];
    end
  endgenerate
endmodule
`default_nettype wire
