`default_nettype none
`include "dendra_control.vh"
// Classifies one row: a ring of pair cells, the soma, and the best class so far.
// Every cell sees the same feature, each for another dendrite, and hands its minimum to the next.
module dendra_lane #(
  parameter CELLS   = 8,
  parameter CLASS_W = 8,
  parameter TOTAL_W = 16,
  parameter LEAN    = 0
) (
  input  wire                       clk_i,
  input  wire [7:0]                 s0_code_i,
  input  wire [8*CELLS-1:0]         s0_centres_i,
  input  wire [10*CELLS-1:0]        s1_radii_i,  // the low bytes, then two bits each
  input  wire [`CONTROL_BITS-1:0]   control_i,
  input  wire [CLASS_W-1:0]         s8_class_i,

  input  wire [CLASS_W+TOTAL_W-1:0] neighbour_i,
  output wire [CLASS_W+TOTAL_W-1:0] result_o     // the best class, and its inverted total
);
  wire [8:0] least[0:CELLS-1];

  genvar n;
  generate
    for (n = 0; n < CELLS; n = n + 1) begin : ring
      dendra_pair pair (
        .clk_i     (clk_i),
        .code_i    (s0_code_i),
        .centre_n_i(s0_centres_i[8*n+:8]),
        .radius_n_i({s1_radii_i[8*CELLS+2*n], s1_radii_i[8*n+:8]}),
        .even_i    (s1_radii_i[8*CELLS+2*n+1]),
        .first_i   (n == 0 && control_i[`CONTROL_S2_FIRST]),
        .least_i   (least[(n+CELLS-1)%CELLS]),
        .least_o   (least[n])
      );
    end
  endgenerate

  wire [8:0] s4_fold_n;
  dendra_fold fold (
    .clk_i       (clk_i),
    .margin_i    (least[CELLS-1]),
    .negate_i    (control_i[`CONTROL_S2_NEGATE]),
    .take_above_i(control_i[`CONTROL_S3_TAKE_ABOVE]),
    .take_below_i(control_i[`CONTROL_S3_TAKE_BELOW]),
    .fold_n_o    (s4_fold_n)
  );

  wire [TOTAL_W-1:0] s7_total;
  dendra_sum #(.TOTAL_W(TOTAL_W), .LEAN(LEAN)) sum (
    .clk_i       (clk_i),
    .s4_fold_n_i (s4_fold_n),
    .s4_rises_i  (control_i[`CONTROL_S4_RISES]),
    .s4_falls_i  (control_i[`CONTROL_S4_FALLS]),
    .s4_ceiling_i(control_i[`CONTROL_S4_CEILING+:8]),
    .s6_restart_i(control_i[`CONTROL_S6_RESTART]),
    .s6_emit_i   (control_i[`CONTROL_S6_EMIT]),
    .s8_restart_i(control_i[`CONTROL_S8_RESTART]),
    .s7_total_o  (s7_total)
  );

  wire s8_load;
  wire s8_shift = control_i[`CONTROL_S8_SHIFT];
  dendra_best #(.TOTAL_W(TOTAL_W)) best (
    .clk_i        (clk_i),
    .total_i      (s7_total),
    .compare_i    (control_i[`CONTROL_S7_COMPARE]),
    .force_i      (control_i[`CONTROL_S7_FORCE]),
    .load_o       (s8_load),
    .shift_i      (s8_shift),
    .neighbour_n_i(neighbour_i[TOTAL_W-1:0]),
    .best_n_o     (result_o[TOTAL_W-1:0])
  );

  reg [CLASS_W-1:0] class_q;
  always @(posedge clk_i)
    if (s8_load) class_q <= s8_shift ? neighbour_i[TOTAL_W+:CLASS_W] : s8_class_i;
  assign result_o[TOTAL_W+:CLASS_W] = class_q;
endmodule
`default_nettype wire
