`default_nettype none
`include "dendra_array_defs.vh"
`include "dendra_control.vh"
// Runs the program once for each batch, hands each flag to its stage of the lanes, and drains the
// lanes' results, one lane a clock: after the last class, or in the totals form after each.
module dendra_sequencer #(
  parameter LANE_W     = 4,
  parameter CLASS_W    = 7,
  parameter FLAG_DELAY = 2,  // clocks, beyond two, from flags_i to the control's clock 0
  parameter OVERLAP    = 0   // a drain always ends before the next run's first total
) (
  input  wire                     clk_i,
  input  wire                     flush_i,
  input  wire                     totals_i,

  input  wire                     room_i,  // for a batch's results
  output wire                     free_o,
  input  wire                     offer_i,
  input  wire [LANE_W-1:0]        offer_last_lane_i,
  output wire                     start_o,
  output wire                     running_o,

  input  wire [7:0]               flags_i,
  output wire [`CONTROL_BITS-1:0] control_o,
  output wire [CLASS_W-1:0]       s6_class_o,

  output wire                     s5_launch_o,  // a drain begins
  output wire                     s6_drain_o,
  output wire                     s6_ends_row_o,
  output wire                     s6_ends_batch_o
);
  localparam S0 = FLAG_DELAY;  // bit S0 + n of a flag's history is in clock n

  reg       running_q, free_q;
  reg [2:0] start_q;
  reg       live_q;  // flags_q belongs to the program
  reg [7:0] flags_q;

  reg [S0+1:0] first_q, negate_q, above_q, below_q;
  reg [S0+2:0] add_q, biased_q;
  reg [S0+5:0] emit_q, stop_q;
  reg [S0+6:0] restart_q;

  reg               fresh_q, force_q, launch_q, drain_q, final_q, shift_q;
  reg               at_last_q;  // the drain has come to its last lane
  reg [CLASS_W-1:0] class_q;
  reg [LANE_W-1:0]  last_lane_q, left_q;

  wire s4_emit = emit_q[S0+4], s4_stop = stop_q[S0+4];
  wire s5_emit = emit_q[S0+5], s5_stop = stop_q[S0+5];
  wire ends_batch = drain_q & final_q & at_last_q;
  wire finished   = OVERLAP != 0 ? stop_q[S0+2] : ends_batch;
  wire starts     = offer_i & free_q;

  always @(posedge clk_i) begin
    start_q   <= {start_q[1:0], starts};
    running_q <= starts | running_q & ~finished;
    free_q    <= ~starts & (~running_q | finished) & room_i;
    live_q    <= start_q[2] | live_q & ~flags_q[`ARRAY_FLAG_STOP];
    flags_q   <= flags_i;
    if (start_q[1]) last_lane_q <= offer_last_lane_i;

    first_q   <= {first_q[S0:0], flags_q[`ARRAY_FLAG_FIRST]};
    negate_q  <= {negate_q[S0:0], flags_q[`ARRAY_FLAG_NEGATE]};
    above_q   <= {above_q[S0:0], flags_q[`ARRAY_FLAG_TAKE_ABOVE]};
    below_q   <= {below_q[S0:0], flags_q[`ARRAY_FLAG_TAKE_BELOW]};
    add_q     <= {add_q[S0+1:0], flags_q[`ARRAY_FLAG_ADD] & live_q};
    biased_q  <= {biased_q[S0+1:0], flags_q[`ARRAY_FLAG_BIASED]};
    emit_q    <= {emit_q[S0+4:0], flags_q[`ARRAY_FLAG_EMIT] & live_q};
    stop_q    <= {stop_q[S0+4:0], flags_q[`ARRAY_FLAG_STOP] & live_q};
    restart_q <= {restart_q[S0+5:0], flags_q[`ARRAY_FLAG_EMIT] | ~live_q};

    if (s5_emit) begin
      fresh_q <= s5_stop;
      class_q <= fresh_q ? {CLASS_W{1'b0}} : class_q + 1'b1;
    end
    force_q   <= s4_emit & (fresh_q | totals_i);
    launch_q  <= s4_emit & totals_i | s4_stop;
    drain_q   <= launch_q | drain_q & ~at_last_q;
    shift_q   <= drain_q;
    left_q    <= launch_q ? last_lane_q : left_q - 1'b1;
    at_last_q <= launch_q ? last_lane_q == 0 : left_q == 1;
    if (launch_q) final_q <= s5_stop;

    if (flush_i) begin
      {start_q, running_q, free_q, live_q, emit_q, stop_q, launch_q, drain_q} <= 0;
      fresh_q <= 1'b1;
    end
  end

  assign control_o[`CONTROL_S0_FIRST]      = first_q[S0];
  assign control_o[`CONTROL_S0_NEGATE]     = negate_q[S0];
  assign control_o[`CONTROL_S1_TAKE_ABOVE] = above_q[S0+1];
  assign control_o[`CONTROL_S1_TAKE_BELOW] = below_q[S0+1];
  assign control_o[`CONTROL_S2_ADD]        = add_q[S0+2];
  assign control_o[`CONTROL_S2_BIASED]     = biased_q[S0+2];
  assign control_o[`CONTROL_S4_RESTART]    = restart_q[S0+4];
  assign control_o[`CONTROL_S4_EMIT]       = s4_emit;
  assign control_o[`CONTROL_S5_COMPARE]    = s5_emit;
  assign control_o[`CONTROL_S5_FORCE]      = force_q | drain_q;
  assign control_o[`CONTROL_S6_RESTART]    = restart_q[S0+6];
  assign control_o[`CONTROL_S6_SHIFT]      = shift_q;

  assign free_o          = free_q;
  assign start_o         = start_q[0];
  assign running_o       = running_q;
  assign s6_class_o      = class_q;
  assign s5_launch_o     = launch_q;
  assign s6_drain_o      = drain_q;
  assign s6_ends_row_o   = final_q;
  assign s6_ends_batch_o = ends_batch;
endmodule
`default_nettype wire
