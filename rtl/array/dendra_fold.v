`default_nettype none
// A dendrite's response, and the soma's fold of minima and maxima. Values are biased by 256.
// The two groups of inputs are due in stages 2 and 3; the result follows the last.
module dendra_fold (
  input  wire       clk_i,

  input  wire [8:0] margin_i,
  input  wire       negate_i,

  input  wire       take_above_i,  // alone, a maximum; with take_below_i, a fresh start
  input  wire       take_below_i,  // alone, a minimum

  output wire [8:0] fold_n_o       // inverted
);
`ifdef DENDRA_ICE40
  dendra_fold_ice40 tuned (
    .clk_i(clk_i), .margin_i(margin_i), .negate_i(negate_i),
    .take_above_i(take_above_i), .take_below_i(take_below_i), .fold_n_o(fold_n_o));
`else
  reg [8:0] tau_q, fold_n_q;

  wire [9:0] excess = {1'b0, tau_q} + {1'b0, fold_n_q};  // its carry says that tau is above
  wire [8:0] unused_excess = excess[8:0];

  always @(posedge clk_i) begin
    tau_q <= (margin_i + {9{negate_i}}) ^ {9{negate_i}};
    if (excess[9] ? take_above_i : take_below_i) fold_n_q <= ~tau_q;
  end
  assign fold_n_o = fold_n_q;
`endif
endmodule
`default_nettype wire
