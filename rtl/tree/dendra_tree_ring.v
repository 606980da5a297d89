`default_nettype none
// Keeps track of the ring of slots: where the next row goes, which rows form the batch that is
// computed, and which row is answered next.
module dendra_tree_ring #(
  parameter SLOT_W    = 3,
  parameter FEATURE_W = 7
) (
  input  wire                 clk_i,
  input  wire                 rst_i,
  input  wire [FEATURE_W-1:0] last_feature_i,

  input  wire                 rows_valid_i,
  output wire                 rows_ready_o,
  input  wire [7:0]           rows_data_i,
  input  wire                 rows_last_i,

  output reg                  code_valid_o,
  output reg  [SLOT_W-1:0]    code_slot_o,
  output reg  [FEATURE_W-1:0] code_feature_o,
  output reg  [7:0]           code_o,

  output wire                 busy_o,        // low for at least a clock between batches
  output wire [SLOT_W-1:0]    batch_slot_o,  // the first of half a ring of slots, rows or not
  input  wire                 batch_done_i,

  output wire                 row_scored_o,
  output wire [SLOT_W-1:0]    answer_slot_o,
  input  wire                 row_answered_i
);
  localparam [SLOT_W:0] SLOTS = 1 << SLOT_W, LANES = SLOTS / 2;

  // Counts of rows. The extra bit tells a full ring from an empty one.
  reg [SLOT_W:0] received_q = 0, computed_q = 0, answered_q = 0;
  reg [SLOT_W:0] batch_end_q;
  reg            busy_q = 1'b0, flush_q = 1'b0;

  // A code is counted a clock after it is taken, when the settings that precede it are in force.
  wire       row_valid, row_last;
  wire [7:0] row_code;
  wire       room = received_q != (computed_q ^ SLOTS);

  dendra_skid #(.WIDTH(9)) skid (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(rows_valid_i), .in_ready_o(rows_ready_o), .in_data_i({rows_last_i, rows_data_i}),
    .out_valid_o(row_valid), .out_ready_i(room), .out_data_o({row_last, row_code}));

  reg  [FEATURE_W-1:0] feature_q = 0;
  wire                 take = row_valid && room;
  wire                 row_ends = feature_q == last_feature_i;

  // A batch writes scores into all its slots, so those must have been answered.
  wire [SLOT_W:0] waiting = received_q - computed_q, unanswered = computed_q - answered_q;
  wire            start = !busy_q && unanswered <= LANES && (waiting >= LANES || flush_q);

  always @(posedge clk_i) begin
    code_valid_o   <= take;
    code_slot_o    <= received_q[SLOT_W-1:0];
    code_feature_o <= feature_q;
    code_o         <= row_code;

    if (!busy_q) batch_end_q <= waiting >= LANES ? computed_q + LANES : received_q;
    if (start) busy_q <= 1'b1;
    if (start && waiting <= LANES) flush_q <= 1'b0;
    if (batch_done_i) begin
      busy_q     <= 1'b0;
      computed_q <= batch_end_q;
    end

    if (take) feature_q <= row_ends ? 0 : feature_q + 1'b1;
    if (take && row_ends) received_q <= received_q + 1'b1;
    if (take && row_ends && row_last) flush_q <= 1'b1;
    if (row_answered_i) answered_q <= answered_q + 1'b1;

    if (rst_i) begin
      {received_q, computed_q, answered_q} <= 0;
      {feature_q, busy_q, flush_q} <= 0;
    end
  end

  assign busy_o        = busy_q;
  assign batch_slot_o  = computed_q[SLOT_W-1:0];
  assign row_scored_o  = answered_q != computed_q;
  assign answer_slot_o = answered_q[SLOT_W-1:0];
endmodule
`default_nettype wire
