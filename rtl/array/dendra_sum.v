`default_nettype none
// Saturates a soma's value and adds it to a 16-bit total, whose high byte runs a clock behind.
// An input's number is the clock in which it is due, counted from the fold. The total stands in
// clocks 3 and 4, even while the next one grows: two votes cannot carry out of the low byte.
module dendra_sum #(
  parameter LEAN = 0  // the two slots after a total add nothing, so the low byte needs no copy
) (
  input  wire        clk_i,
  input  wire [8:0]  s0_fold_n_i,
  input  wire        s0_add_i,
  input  wire        s0_biased_i,   // add 128 + clamp(fold, -127, 127), not clamp(fold, 0, 127)
  input  wire        s2_restart_i,  // the total ends with this value
  input  wire        s2_emit_i,     // and is wanted
  input  wire        s4_restart_i,
  output wire [15:0] s3_total_o
);
  wire [8:0] fold = ~s0_fold_n_i;  // biased by 256
  wire positive = fold[8];
  wire above    = s0_add_i & positive & fold[7];
  wire in_range = s0_add_i & (positive | s0_biased_i & fold[7]);
  wire floored  = s0_add_i & s0_biased_i & ~positive & (~fold[7] | fold[6:1] == 0);

  reg [7:0] value_q, low_q, high_q;
  reg       carry_q;

  wire       restart_low = LEAN != 0 ? s4_restart_i : s2_restart_i;
  wire [8:0] added = {1'b0, low_q} + {1'b0, value_q};

  // Gates, not selections: a selection would become a flip-flop's reset, which routes slowly.
  always @(posedge clk_i) begin
    value_q[7]   <= s0_add_i & s0_biased_i & positive;
    value_q[6:0] <= fold[6:0] & {7{in_range}} | {7{above}} | {6'd0, floored};
    low_q        <= restart_low ? value_q : added[7:0];
    carry_q      <= added[8] & ~restart_low;
    high_q       <= (high_q + {7'd0, carry_q}) & {8{~s4_restart_i}};
  end

  generate
    if (LEAN != 0) begin : direct
      wire unused_emit = s2_emit_i;
      assign s3_total_o = {high_q, low_q};
    end else begin : copied
      reg [7:0] copy_q;
      always @(posedge clk_i) copy_q <= low_q & {8{s2_emit_i}} | copy_q & {8{~s2_emit_i}};
      assign s3_total_o = {high_q, copy_q};
    end
  endgenerate
endmodule
`default_nettype wire
