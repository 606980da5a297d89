`default_nettype none
// Turns the fold into a vote of one byte, and adds that to a total whose high part runs a clock
// behind. The total stands in stages 7 and 8, even while the next one grows.
//
//   Vote                          rises  falls  ceiling
//   none                          0      0      0
//   clamp(fold, 0, 127)           1      0      127
//   a weight, if fold >= 0        0      0      the weight
//   128 + clamp(fold, -127, 127)  1      1      255
//   128 + clamp(fold, -127, 0)    0      1      128
module dendra_sum #(
  parameter TOTAL_W = 16,
  parameter LEAN    = 0  // the two slots after a total add nothing, so the low byte needs no copy
) (
  input  wire               clk_i,
  input  wire [8:0]         s4_fold_n_i,
  input  wire               s4_rises_i,    // the vote follows a fold from 0 to 127
  input  wire               s4_falls_i,    // the vote follows a fold from -127 to -1
  input  wire [7:0]         s4_ceiling_i,  // the vote of any higher fold
  input  wire               s6_restart_i,  // the total ends with this vote
  input  wire               s6_emit_i,     // and is wanted
  input  wire               s8_restart_i,
  output wire [TOTAL_W-1:0] s7_total_o
);
  localparam HIGH_W = TOTAL_W - 8;

  wire [8:0] fold = ~s4_fold_n_i;  // biased by 256
  wire positive = fold[8];
  wire follows  = positive & s4_rises_i | ~positive & s4_falls_i & fold[7];
  wire capped   = positive & (fold[7] | ~s4_rises_i);
  wire floored  = s4_falls_i & ~positive & (~fold[7] | fold[6:1] == 0);

  reg [7:0]        vote_q, low_q;
  reg [HIGH_W-1:0] high_q;
  reg              carry_q;

  wire              restart_low = LEAN != 0 ? s8_restart_i : s6_restart_i;
  wire [8:0]        added = {1'b0, low_q} + {1'b0, vote_q};
  wire [HIGH_W-1:0] carry = {{HIGH_W - 1{1'b0}}, carry_q};

  // Gates, not selections: a selection would become a flip-flop's reset, which routes slowly.
  always @(posedge clk_i) begin
    vote_q[7]   <= s4_ceiling_i[7] & positive;
    vote_q[6:0] <= fold[6:0] & {7{follows}} | s4_ceiling_i[6:0] & {7{capped}} | {6'd0, floored};
    low_q       <= restart_low ? vote_q : added[7:0];
    carry_q     <= added[8] & ~restart_low;
    // At a restart, a carry comes from the first two votes of the next total.
    high_q      <= (high_q + carry) & {HIGH_W{~s8_restart_i}} | carry & {HIGH_W{s8_restart_i}};
  end

  generate
    if (LEAN != 0) begin : direct
      wire unused_emit = s6_emit_i;
      assign s7_total_o = {high_q, low_q};
    end else begin : copied
      reg [7:0] copy_q;
      always @(posedge clk_i) copy_q <= low_q & {8{s6_emit_i}} | copy_q & {8{~s6_emit_i}};
      assign s7_total_o = {high_q, copy_q};
    end
  endgenerate
endmodule
`default_nettype wire
