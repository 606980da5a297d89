`default_nettype none
// Keeps a lane's highest total. The same register is the lane's link in the chain that drains.
// It decides in stage 7 and loads in stage 8, and total_i must hold through both.
module dendra_best #(
  parameter TOTAL_W = 16
) (
  input  wire               clk_i,
  input  wire [TOTAL_W-1:0] total_i,

  input  wire               compare_i,  // load if the total is higher
  input  wire               force_i,    // load in any case

  output wire               load_o,
  input  wire               shift_i,    // load the neighbour's best, not the total
  input  wire [TOTAL_W-1:0] neighbour_n_i,

  output wire [TOTAL_W-1:0] best_n_o    // inverted
);
`ifdef DENDRA_ICE40
  dendra_best_ice40 #(.TOTAL_W(TOTAL_W)) tuned (
    .clk_i(clk_i), .total_i(total_i), .compare_i(compare_i), .force_i(force_i), .load_o(load_o),
    .shift_i(shift_i), .neighbour_n_i(neighbour_n_i), .best_n_o(best_n_o));
`else
  reg               load_q;
  reg [TOTAL_W-1:0] best_n_q;

  // Its carry says that the total is higher.
  wire [TOTAL_W:0]   excess = {1'b0, total_i} + {1'b0, best_n_q};
  wire [TOTAL_W-1:0] unused_excess = excess[TOTAL_W-1:0];

  always @(posedge clk_i) begin
    load_q <= force_i | compare_i & excess[TOTAL_W];
    if (load_q) best_n_q <= shift_i ? neighbour_n_i : ~total_i;
  end
  assign load_o   = load_q;
  assign best_n_o = best_n_q;
`endif
endmodule
`default_nettype wire
