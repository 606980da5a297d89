`default_nettype none
// The iCE40's fold and best cells give the portable ones' outputs for all inputs.
module soma_twins (
  input wire        clk, negate, take_above, take_below, compare, force_load, shift,
  input wire [8:0]  margin,
  input wire [15:0] total, neighbour_n
);
  wire [8:0]  fold, tuned_fold;
  wire [15:0] best, tuned_best;
  wire        load, tuned_load;

  dendra_fold       fold_twin (clk, margin, negate, take_above, take_below, fold);
  dendra_fold_ice40 fold_cell (clk, margin, negate, take_above, take_below, tuned_fold);
  dendra_best       best_twin (clk, total, compare, force_load, load, shift, neighbour_n, best);
  dendra_best_ice40 best_cell (
    clk, total, compare, force_load, tuned_load, shift, neighbour_n, tuned_best
  );

  always @* assert ({tuned_fold, tuned_load, tuned_best} == {fold, load, best});
endmodule
`default_nettype wire
