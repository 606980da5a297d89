`default_nettype none
// Keeps a lane's highest total. The same register is the lane's link in the chain that drains.
// It decides in one clock and loads in the next, and total_i must hold through both.
module dendra_best (
  input  wire        clk_i,
  input  wire [15:0] total_i,

  input  wire        compare_i,  // load if the total is higher
  input  wire        force_i,    // load in any case

  output wire        load_o,
  input  wire        shift_i,    // load the neighbour's best, not the total
  input  wire [15:0] neighbour_n_i,

  output wire [15:0] best_n_o    // inverted
);
`ifdef DENDRA_ICE40
  dendra_best_ice40 tuned (
    clk_i, total_i, compare_i, force_i, load_o, shift_i, neighbour_n_i, best_n_o
  );
`else
  reg        load_q;
  reg [15:0] best_n_q;

  wire [16:0] excess = {1'b0, total_i} + {1'b0, best_n_q};  // its carry says that it is higher
  wire [15:0] unused_excess = excess[15:0];

  always @(posedge clk_i) begin
    load_q <= force_i | compare_i & excess[16];
    if (load_q) best_n_q <= shift_i ? neighbour_n_i : ~total_i;
  end
  assign load_o   = load_q;
  assign best_n_o = best_n_q;
`endif
endmodule
`default_nettype wire
