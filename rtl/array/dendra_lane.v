`default_nettype none
`include "dendra_control.vh"
// Classifies one row: a ring of pair cells, the soma, and the best class so far.
// Every cell sees the same feature, each for another dendrite, and hands its minimum to the next.
module dendra_lane #(
  parameter CELLS   = 8,
  parameter CLASS_W = 8,
  parameter LEAN    = 0
) (
  input  wire                     clk_i,
  input  wire [7:0]               code_i,     // two clocks before the control's clock 0
  input  wire [8*CELLS-1:0]       centres_i,  // with the code
  input  wire [10*CELLS-1:0]      radii_i,    // a clock later: the low bytes, then two bits each
  input  wire [`CONTROL_BITS-1:0] control_i,
  input  wire [CLASS_W-1:0]       s6_class_i,

  input  wire [CLASS_W+15:0]      neighbour_i,
  output wire [CLASS_W+15:0]      result_o    // the best class, and its inverted total
);
  wire [8:0] least[0:CELLS-1];

  genvar n;
  generate
    for (n = 0; n < CELLS; n = n + 1) begin : ring
      dendra_pair pair (
        .clk_i     (clk_i),
        .code_i    (code_i),
        .centre_n_i(centres_i[8*n+:8]),
        .radius_n_i({radii_i[8*CELLS+2*n], radii_i[8*n+:8]}),
        .even_i    (radii_i[8*CELLS+2*n+1]),
        .first_i   (n == 0 && control_i[`CONTROL_S0_FIRST]),
        .least_i   (least[(n+CELLS-1)%CELLS]),
        .least_o   (least[n])
      );
    end
  endgenerate

  wire [8:0] fold_n;
  dendra_fold fold (
    .clk_i       (clk_i),
    .margin_i    (least[CELLS-1]),
    .negate_i    (control_i[`CONTROL_S0_NEGATE]),
    .take_above_i(control_i[`CONTROL_S1_TAKE_ABOVE]),
    .take_below_i(control_i[`CONTROL_S1_TAKE_BELOW]),
    .fold_n_o    (fold_n)
  );

  wire [15:0] total;
  dendra_sum #(.LEAN(LEAN)) sum (
    .clk_i       (clk_i),
    .s0_fold_n_i (fold_n),
    .s0_add_i    (control_i[`CONTROL_S2_ADD]),
    .s0_biased_i (control_i[`CONTROL_S2_BIASED]),
    .s2_restart_i(control_i[`CONTROL_S4_RESTART]),
    .s2_emit_i   (control_i[`CONTROL_S4_EMIT]),
    .s4_restart_i(control_i[`CONTROL_S6_RESTART]),
    .s3_total_o  (total)
  );

  wire load;
  wire shift = control_i[`CONTROL_S6_SHIFT];
  dendra_best best (
    .clk_i        (clk_i),
    .total_i      (total),
    .compare_i    (control_i[`CONTROL_S5_COMPARE]),
    .force_i      (control_i[`CONTROL_S5_FORCE]),
    .load_o       (load),
    .shift_i      (shift),
    .neighbour_n_i(neighbour_i[15:0]),
    .best_n_o     (result_o[15:0])
  );

  reg [CLASS_W-1:0] class_q;
  always @(posedge clk_i) if (load) class_q <= shift ? neighbour_i[16+:CLASS_W] : s6_class_i;
  assign result_o[16+:CLASS_W] = class_q;
endmodule
`default_nettype wire
