`default_nettype none
`include "dendra_array_defs.vh"
`include "dendra_control.vh"
// Runs the program once for each batch, hands each flag to its stage of the lanes, and drains the
// lanes' results, one lane a clock: after the last class, or in the totals form after each.
module dendra_sequencer #(
  parameter LANE_W     = 4,
  parameter CLASS_W    = 7,
  parameter FLAG_DELAY = 2,  // clocks from flags_i to stage 0
  parameter OVERLAP    = 0   // a drain always ends before the next run's first total
) (
  input  wire                     clk_i,
  input  wire                     flush_i,
  input  wire                     totals_i,
  input  wire                     number_i,

  input  wire                     room_i,  // for a batch's results
  output wire                     free_o,
  input  wire                     offer_i,
  input  wire [LANE_W-1:0]        offer_last_lane_i,
  output wire                     start_o,
  output wire                     running_o,

  input  wire [7:0]               flags_i,
  input  wire [3:0]               s0_centre_i,  // these two are dendra_votes's
  input  wire [3:0]               s1_radius_i,
  output wire [`CONTROL_BITS-1:0] control_o,
  output wire [CLASS_W-1:0]       s8_class_o,

  output wire                     s7_launch_o,  // a drain begins
  output wire                     s8_drain_o,
  output wire                     s8_ends_row_o,
  output wire                     s8_ends_batch_o
);
  localparam TO_S2 = FLAG_DELAY + 1;  // clocks from flags_q to stage 2
  localparam S0    = FLAG_DELAY - 2;  // bit S0 + n of a flag's history is in stage n

  reg [S0+7:0] emit_q, stop_q;
  reg [S0+8:0] restart_q;

  // The run: it starts when a batch is on offer and its results will have room.
  reg       running_q, free_q;
  reg [2:0] start_q;
  reg       live_q;  // flags_q belongs to the program, and not to what lies after it
  reg [7:0] flags_q;

  wire finished = OVERLAP != 0 ? stop_q[S0+4] : s8_ends_batch_o;
  wire starts   = offer_i & free_q;
  wire stop     = flags_q[`ARRAY_FLAG_STOP];

  always @(posedge clk_i) begin
    start_q   <= {start_q[1:0], starts};
    running_q <= starts | running_q & ~finished;
    free_q    <= ~starts & (~running_q | finished) & room_i;
    live_q    <= start_q[2] | live_q & ~stop;
    flags_q   <= flags_i;
    if (flush_i) {start_q, running_q, free_q, live_q} <= 0;
  end

  // The flags, on their way to their stages. A number's two somas make one total.
  reg        merges_q;
  wire       emit = flags_q[`ARRAY_FLAG_EMIT] & (stop | ~merges_q);
  wire [1:0] s3_vote;

  always @(posedge clk_i) begin
    merges_q  <= number_i & ~totals_i;
    emit_q    <= {emit_q[S0+6:0], emit & live_q};
    stop_q    <= {stop_q[S0+6:0], stop & live_q};
    restart_q <= {restart_q[S0+7:0], emit | ~live_q};
    if (flush_i) {emit_q, stop_q} <= 0;
  end

  dendra_delay #(.WIDTH(2), .CLOCKS(TO_S2)) ring_delay (
    .clk_i (clk_i),
    .data_i({flags_q[`ARRAY_FLAG_FIRST], flags_q[`ARRAY_FLAG_NEGATE]}),
    .data_o({control_o[`CONTROL_S2_FIRST], control_o[`CONTROL_S2_NEGATE]})
  );
  dendra_delay #(.WIDTH(2), .CLOCKS(TO_S2 + 1)) fold_delay (
    .clk_i (clk_i),
    .data_i({flags_q[`ARRAY_FLAG_TAKE_ABOVE], flags_q[`ARRAY_FLAG_TAKE_BELOW]}),
    .data_o({control_o[`CONTROL_S3_TAKE_ABOVE], control_o[`CONTROL_S3_TAKE_BELOW]})
  );
  dendra_delay #(.WIDTH(2), .CLOCKS(TO_S2 + 1)) vote_delay (
    .clk_i(clk_i), .data_i(flags_q[`ARRAY_FLAG_VOTE+:2] & {2{live_q}}), .data_o(s3_vote));
  dendra_votes votes (
    .clk_i       (clk_i),
    .number_i    (number_i),
    .s0_centre_i (s0_centre_i),
    .s1_radius_i (s1_radius_i),
    .s3_vote_i   (s3_vote),
    .s4_rises_o  (control_o[`CONTROL_S4_RISES]),
    .s4_falls_o  (control_o[`CONTROL_S4_FALLS]),
    .s4_ceiling_o(control_o[`CONTROL_S4_CEILING+:8])
  );

  wire s6_emit = emit_q[S0+6], s6_stop = stop_q[S0+6];
  wire s7_emit = emit_q[S0+7], s7_stop = stop_q[S0+7];

  // The class whose total the lanes compare. They keep a run's first total whatever it is.
  reg               fresh_q, force_q;
  reg [CLASS_W-1:0] class_q;

  always @(posedge clk_i) begin
    if (s7_emit) begin
      fresh_q <= s7_stop;
      class_q <= fresh_q ? {CLASS_W{1'b0}} : class_q + 1'b1;
    end
    force_q <= s6_emit & (fresh_q | totals_i);
    if (flush_i) fresh_q <= 1'b1;
  end

  // The drain: the lanes' results shift out through the first lane.
  reg              launch_q, drain_q, shift_q;
  reg              final_q;    // it is the run's last drain
  reg              at_last_q;  // it has come to its last lane
  reg [LANE_W-1:0] last_lane_q, left_q;

  always @(posedge clk_i) begin
    if (start_q[1]) last_lane_q <= offer_last_lane_i;
    launch_q  <= s6_emit & totals_i | s6_stop;
    drain_q   <= launch_q | drain_q & ~at_last_q;
    shift_q   <= drain_q;
    left_q    <= launch_q ? last_lane_q : left_q - 1'b1;
    at_last_q <= launch_q ? last_lane_q == 0 : left_q == 1;
    if (launch_q) final_q <= s7_stop;
    if (flush_i) {launch_q, drain_q} <= 0;
  end

  assign control_o[`CONTROL_S6_RESTART] = restart_q[S0+6];
  assign control_o[`CONTROL_S6_EMIT]    = s6_emit;
  assign control_o[`CONTROL_S7_COMPARE] = s7_emit;
  assign control_o[`CONTROL_S7_FORCE]   = force_q | drain_q;
  assign control_o[`CONTROL_S8_RESTART] = restart_q[S0+8];
  assign control_o[`CONTROL_S8_SHIFT]   = shift_q;

  assign free_o          = free_q;
  assign start_o         = start_q[0];
  assign running_o       = running_q;
  assign s8_class_o      = class_q;
  assign s7_launch_o     = launch_q;
  assign s8_drain_o      = drain_q;
  assign s8_ends_row_o   = final_q;
  assign s8_ends_batch_o = drain_q & final_q & at_last_q;
endmodule
`default_nettype wire
