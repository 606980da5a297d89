`default_nettype none
`include "dendra_front.vh"
// Runs the program on a window: for each feature, for each sample of its part, a tap a clock.
// It rests for a clock after each sample, which leaves the ring a turn to be written.
module dendra_front_taps #(
  parameter ADDRESS_W = 11,
  parameter PC_W      = 9
) (
  input  wire                      clk_i,
  input  wire                      rst_i,

  output wire [          PC_W-1:0] pc_o,
  input  wire [`FRONT_FINAL_BIT:0] word_i,  // a clock later
  input  wire [              15:0] channels_i,

  input  wire                      whole_i,
  input  wire [     ADDRESS_W-1:0] start_i,
  output wire                      done_o,
  output wire                      read_o,
  output wire [     ADDRESS_W-1:0] address_o,

  // The feature in hand.
  output wire                      begins_o,
  output wire [               2:0] pool_o,
  output wire [               4:0] shift_o,
  output wire                      relative_o,
  output wire                      final_o,
  input  wire                      taken_i,

  // These come with the value, a clock after its address. The weight is 0 when there is no tap.
  output wire [               2:0] weight_o,
  output wire                      subtracts_o,
  output wire                      pools_o,  // with this tap, the filter has an output to pool
  output wire                      ends_o    // its last one
);
  // Which word is being fetched, and which has arrived. At most one bit of each is set.
  localparam PART = 0, SPAN = 1, LENGTH = 2, TAP = 3;
  reg [TAP:0] fetching_q, fetched_q;
  reg busy_q, resting_q, done_q, relative_q, final_q;
  initial {fetching_q, fetched_q, busy_q, resting_q, done_q} = 0;

  reg [PC_W-1:0] pc_q, first_tap_q;
  reg [ADDRESS_W-1:0] base_q;
  reg [2:0] pool_q;
  reg [4:0] tap_q, last_tap_q, shift_q;
  reg [15:0] unpooled_q, left_q;  // samples; each is negative when its count has run out
  initial pc_q = 0;

  wire sample_ends  = fetching_q[TAP] && tap_q == last_tap_q;
  wire feature_ends = sample_ends && left_q[15];
  wire begins       = busy_q ? taken_i && !final_q : whole_i;

  always @(posedge clk_i) begin
    fetching_q <= {fetching_q[LENGTH] || resting_q || (fetching_q[TAP] && !sample_ends),
                   fetching_q[SPAN:PART], begins};
    resting_q  <= sample_ends && !feature_ends;
    fetched_q  <= fetching_q;
    done_q     <= taken_i && final_q;
    if (begins) busy_q <= 1'b1;
    if (taken_i && final_q) busy_q <= 1'b0;

    if (!busy_q) pc_q <= 0;
    else if (sample_ends && !feature_ends) pc_q <= first_tap_q;
    else if (fetching_q != 0) pc_q <= pc_q + 1'b1;
    tap_q <= fetching_q[TAP] && !sample_ends ? tap_q + 5'd1 : 5'd0;

    if (fetched_q[PART]) begin
      base_q     <= start_i + word_i[ADDRESS_W-1:0];
      last_tap_q <= word_i[`FRONT_TAPS_BIT+:5];
    end
    if (sample_ends) {unpooled_q, left_q} <= {unpooled_q - 16'd1, left_q - 16'd1};
    if (fetched_q[SPAN]) {shift_q, unpooled_q} <= {word_i[`FRONT_SHIFT_BIT+:5], word_i[15:0]};
    if (fetched_q[LENGTH]) begin
      {first_tap_q, left_q} <= {pc_q, word_i[15:0]};
      {relative_q, pool_q}  <= {word_i[`FRONT_RELATIVE_BIT], word_i[`FRONT_POOL_BIT+:3]};
    end
    if (fetched_q[TAP]) final_q <= word_i[`FRONT_FINAL_BIT];
    if (rst_i) {fetching_q, fetched_q, busy_q, resting_q, done_q} <= 0;
  end

  // A tap's way to its value: the word arrives, then its place, its address, and the value.
  // Samples before the part count as 0, so the taps add up to the filter's output.
  reg [15:0] newest_q;
  reg [ADDRESS_W-1:0] place_q, address_q;
  reg [2:0] placed_weight_q, addressed_weight_q, weight_q;
  reg [2:0] subtracts_q;
  reg [3:0] pools_q, ends_q;
  reg advances_q, early_q;
  initial {pools_q, ends_q} = 0;

  wire [15:0] place = newest_q + word_i[15:0];
  wire unused_place = &place;

  always @(posedge clk_i) begin
    advances_q <= sample_ends;
    if (fetched_q[PART]) newest_q <= 0;
    else if (advances_q) newest_q <= newest_q + channels_i;
    {early_q, place_q} <= {place[15], place[ADDRESS_W-1:0]};
    address_q          <= base_q + place_q;
    placed_weight_q    <= fetched_q[TAP] ? word_i[`FRONT_WEIGHT_BIT+:3] : 3'd0;
    addressed_weight_q <= early_q ? 3'd0 : placed_weight_q;
    weight_q           <= addressed_weight_q;
    subtracts_q        <= {subtracts_q[1:0], fetched_q[TAP] && word_i[`FRONT_SUBTRACT_BIT]};
    pools_q            <= {pools_q[2:0], sample_ends && unpooled_q[15]};
    ends_q             <= {ends_q[2:0], feature_ends};
    if (rst_i) {pools_q, ends_q, placed_weight_q, addressed_weight_q, weight_q} <= 0;
  end

  assign pc_o        = pc_q;
  assign done_o      = done_q;
  assign read_o      = addressed_weight_q != 0;
  assign address_o   = address_q;
  assign begins_o    = fetched_q[LENGTH];
  assign pool_o      = pool_q;
  assign shift_o     = shift_q;
  assign relative_o  = relative_q;
  assign final_o     = final_q;
  assign weight_o    = weight_q;
  assign subtracts_o = subtracts_q[2];
  assign pools_o     = pools_q[3];
  assign ends_o      = ends_q[3];
endmodule
`default_nettype wire
