`default_nettype none
// One pair of synapses, and the running minimum of its dendrite:
//   min(x - lo, hi - x) = r - |x - c|, less one where x > c and lo + hi is even.
// Margins have 9 bits and are biased by 256, so that every comparison is unsigned.
// The three groups of inputs are due in stages 0, 1 and 2; the result follows the last.
module dendra_pair (
  input  wire       clk_i,

  input  wire [7:0] code_i,
  input  wire [7:0] centre_n_i,  // ~c

  input  wire [8:0] radius_n_i,  // ~(256 + r)
  input  wire       even_i,

  input  wire       first_i,     // a dendrite starts here, so least_i is ignored
  input  wire [8:0] least_i,

  output wire [8:0] least_o
);
`ifdef DENDRA_ICE40
  dendra_pair_ice40 tuned (
    .clk_i(clk_i), .code_i(code_i), .centre_n_i(centre_n_i), .radius_n_i(radius_n_i),
    .even_i(even_i), .first_i(first_i), .least_i(least_i), .least_o(least_o));
`elsif DENDRA_ECP5
  dendra_pair_ecp5 tuned (
    .clk_i(clk_i), .code_i(code_i), .centre_n_i(centre_n_i), .radius_n_i(radius_n_i),
    .even_i(even_i), .first_i(first_i), .least_i(least_i), .least_o(least_o));
`else
  reg [8:0] offset_q;  // x - c - 1; its carry says that x > c
  reg [8:0] margin_n_q, least_q;

  wire       right = offset_q[8];
  wire [7:0] distance = offset_q[7:0] ^ {8{~right}};

  always @(posedge clk_i) begin
    offset_q   <= {1'b0, code_i} + {1'b0, centre_n_i};
    margin_n_q <= {1'b0, distance} + radius_n_i + {8'd0, right & even_i};
    least_q    <= first_i || ~margin_n_q < least_i ? ~margin_n_q : least_i;
  end
  assign least_o = least_q;
`endif
endmodule
`default_nettype wire
