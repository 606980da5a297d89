`default_nettype none
// A node's arithmetic, as runtime/tree.c defines it: five products for the quadratic, a shift,
// and the logistic. It takes new inputs every clock. sN is N clocks after x_i and y_i.
module dendra_tree_node (
  input  wire               clk_i,
  input  wire signed [15:0] x_i,
  input  wire signed [15:0] y_i,
  input  wire [95:0]        k_i,      // from the low end: xx, yy, xy at s0; x, y at s2; one at s5
  input  wire [3:0]         shift_i,  // at s6
  output reg  [15:0]        logit_o,  // at s9
  output wire [15:0]        value_o   // at s12
);
  wire signed [15:0] k_xx, k_yy, k_xy, k_x, k_y, k_one;
  assign {k_one, k_y, k_x, k_xy, k_yy, k_xx} = k_i;

  // A product has two registers, so that no adder follows a multiplier's own delay: nextpnr does
  // not count that delay on the UltraPlus.
  reg signed [31:0] s1_xx_q, s1_yy_q, s1_xy_q, s4_by_x_q, s4_by_y_q;
  reg signed [15:0] s2_xx_q, s2_yy_q, s2_xy_q, s5_by_x_q, s5_by_y_q;
  reg signed [15:0] s3_x_slope_q, s3_y_slope_q, s3_x_q, s3_y_q, s6_sum_q;
  reg        [31:0] s1_inputs_q, s2_inputs_q;
  reg signed [23:0] s7_logit_q, s8_logit_q;
  reg        [1:0]  s7_shift_q;

  wire unused = ^{s1_xx_q[15:0], s1_yy_q[15:0], s1_xy_q[15:0], s4_by_x_q[15:0], s4_by_y_q[15:0]};
  wire s8_fits = &s8_logit_q[23:15] || ~|s8_logit_q[23:15];

  always @(posedge clk_i) begin
    s1_xx_q     <= k_xx * x_i;
    s1_xy_q     <= k_xy * y_i;
    s1_yy_q     <= k_yy * y_i;
    s1_inputs_q <= {x_i, y_i};

    s2_xx_q     <= s1_xx_q[31:16];
    s2_xy_q     <= s1_xy_q[31:16];
    s2_yy_q     <= s1_yy_q[31:16];
    s2_inputs_q <= s1_inputs_q;

    s3_x_slope_q     <= s2_xx_q + s2_xy_q + k_x;
    s3_y_slope_q     <= s2_yy_q + k_y;
    {s3_x_q, s3_y_q} <= s2_inputs_q;

    s4_by_x_q <= s3_x_slope_q * s3_x_q;
    s4_by_y_q <= s3_y_slope_q * s3_y_q;

    s5_by_x_q <= s4_by_x_q[31:16];
    s5_by_y_q <= s4_by_y_q[31:16];

    s6_sum_q <= s5_by_x_q + s5_by_y_q + k_one;

    s7_logit_q <= $signed({s6_sum_q, 8'd0}) >>> {shift_i[3:2], 2'd0};
    s7_shift_q <= shift_i[1:0];

    s8_logit_q <= s7_logit_q >>> s7_shift_q;

    logit_o <= s8_fits ? s8_logit_q[15:0] : {s8_logit_q[23], {15{!s8_logit_q[23]}}};
  end

  dendra_tree_logistic logistic (.clk_i(clk_i), .logit_i(s8_logit_q), .value_o(value_o));
endmodule
`default_nettype wire
