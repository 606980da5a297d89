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
  input  wire                 hurry_i,
  output wire                 mid_row_o,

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
  localparam [SLOT_W:0] LANES = 1 << (SLOT_W - 1), NONE = 0, ONE = 1;

  reg [SLOT_W-1:0]    free_slot_q, batch_slot_q, answer_slot_q;
  reg [SLOT_W:0]      waiting_q, unanswered_q;  // rows; the batch's still count as waiting
  reg [SLOT_W:0]      batch_size_q;
  reg [FEATURE_W-1:0] feature_q;
  reg                 busy_q, retire_q, flush_q;
  reg                 row_ended_q, row_last_q;
  initial {free_slot_q, batch_slot_q, answer_slot_q, waiting_q, unanswered_q, feature_q} = 0;
  initial {busy_q, retire_q, flush_q, row_ended_q} = 0;

  // A code is counted a clock after it is taken, when the settings that precede it are in force.
  // A row's end takes a clock of its own.
  wire       row_valid, row_last;
  wire [7:0] row_code;
  wire       room = !waiting_q[SLOT_W] && !row_ended_q;
  wire       take = row_valid && room;

  dendra_skid #(.WIDTH(9)) skid (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(rows_valid_i), .in_ready_o(rows_ready_o), .in_data_i({rows_last_i, rows_data_i}),
    .out_valid_o(row_valid), .out_ready_i(room), .out_data_o({row_last, row_code}));

  // The skid's input is up to two codes ahead of feature_q.
  reg [FEATURE_W-1:0] arrived_q;
  reg                 mid_row_q;
  initial {arrived_q, mid_row_q} = 0;
  wire                row_arrives = arrived_q == last_feature_i;

  always @(posedge clk_i) begin
    if (rows_valid_i && rows_ready_o) begin
      arrived_q <= row_arrives ? 0 : arrived_q + 1'b1;
      mid_row_q <= !row_arrives;
    end
    if (rst_i) {arrived_q, mid_row_q} <= 0;
  end

  // A batch writes scores into all its slots, so those must have been answered.
  wire            full_batch = |waiting_q[SLOT_W:SLOT_W-1];
  wire            start = !busy_q && !retire_q && unanswered_q <= LANES && (full_batch || flush_q);
  wire            hurried = hurry_i && !busy_q && !retire_q && !start && waiting_q != NONE;
  wire [SLOT_W:0] retired = retire_q ? batch_size_q : NONE;

  always @(posedge clk_i) begin
    code_valid_o   <= take;
    code_slot_o    <= free_slot_q;
    code_feature_o <= feature_q;
    code_o         <= row_code;

    if (take) feature_q <= feature_q + 1'b1;
    row_ended_q <= take && feature_q == last_feature_i;
    row_last_q  <= row_last;
    if (row_ended_q) begin
      feature_q   <= 0;
      free_slot_q <= free_slot_q + 1'b1;
    end

    if (!busy_q) batch_size_q <= full_batch ? LANES : waiting_q;
    busy_q   <= start || (busy_q && !batch_done_i);
    flush_q  <= (row_ended_q && row_last_q) || hurried ||
                (flush_q && !(start && waiting_q <= LANES));
    retire_q <= batch_done_i;

    waiting_q    <= waiting_q - retired + (row_ended_q ? ONE : NONE);
    unanswered_q <= unanswered_q + retired - (row_answered_i ? ONE : NONE);
    batch_slot_q <= batch_slot_q + retired[SLOT_W-1:0];
    if (row_answered_i) answer_slot_q <= answer_slot_q + 1'b1;

    if (rst_i) begin
      {free_slot_q, batch_slot_q, answer_slot_q, waiting_q, unanswered_q, feature_q} <= 0;
      {busy_q, retire_q, flush_q, row_ended_q} <= 0;
    end
  end

  assign mid_row_o     = mid_row_q;
  assign busy_o        = busy_q;
  assign batch_slot_o  = batch_slot_q;
  assign row_scored_o  = unanswered_q != NONE;
  assign answer_slot_o = answer_slot_q;
endmodule
`default_nettype wire
