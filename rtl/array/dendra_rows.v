`default_nettype none
// Deals rows to the lanes, into one page of their memories while the other is computed on.
// A batch closes when it is full or, once a row has asked to hurry, between two rows when the
// lanes are free. A row takes one clock more than it has bytes.
module dendra_rows #(
  parameter LANES     = 16,
  parameter LANE_W    = 4,
  parameter FEATURE_W = 7
) (
  input  wire               clk_i,
  input  wire               rst_i,
  input  wire               flush_i,
  input  wire [FEATURE_W:0] row_start_i,  // a row's addresses count up to 2**FEATURE_W from here
  input  wire [LANE_W-1:0]  last_lane_i,  // of a full batch

  input  wire               rows_valid_i,
  output wire               rows_ready_o,
  input  wire [7:0]         rows_data_i,
  input  wire               rows_last_i,
  input  wire               hurry_i,
  output wire               mid_row_o,

  output reg  [LANES-1:0]   write_o,
  output reg  [FEATURE_W:0] write_address_o,
  output reg  [7:0]         write_code_o,

  input  wire               free_i,
  output wire               offer_o,      // a batch is closed
  output wire [LANE_W-1:0]  offer_last_lane_o,
  input  wire               start_i,      // and is taken
  output wire               read_page_o
);
  reg ready_q, ended_q, offer_q;  // taking a row; just past its end; waiting to start
  reg opening_q;                  // a new page
  reg hurry_q, pausing_q;         // a row asked to hurry; and no other has begun
  reg mid_row_q, gathered_q;      // within a row; between the rows of an open batch
  reg full_q, page_q;
  reg [FEATURE_W:0] address_q;
  reg [LANE_W-1:0]  lane_q, last_whole_q;

  wire accept   = rows_valid_i & ready_q;
  wire at_end   = address_q[FEATURE_W];
  wire closes   = full_q | hurry_q & free_i;
  wire expires  = pausing_q & free_i & ~rows_valid_i;
  wire gathered = gathered_q & ~rows_valid_i & ~expires;

  integer n;
  always @(posedge clk_i) begin
    ready_q   <= ready_q & ~(rows_valid_i & at_end) & ~expires | ended_q & ~closes | opening_q;
    ended_q   <= accept & at_end;
    offer_q   <= offer_q & ~start_i | ended_q & closes | expires;
    opening_q <= start_i;
    hurry_q   <= hurry_q & ~opening_q | accept & at_end & rows_last_i;
    pausing_q <= ended_q & hurry_q & ~closes | pausing_q & ~rows_valid_i & ~free_i |
                 hurry_i & gathered;
    page_q    <= page_q ^ start_i;
    full_q    <= lane_q == last_lane_i;

    gathered_q <= ended_q & ~closes | gathered;
    if (accept) mid_row_q <= ~at_end;

    if (!ready_q) address_q <= row_start_i;
    else if (rows_valid_i) address_q <= address_q + 1'b1;
    if (opening_q) lane_q <= 0;
    else lane_q <= lane_q + {{LANE_W - 1{1'b0}}, ended_q};
    if (ended_q) last_whole_q <= lane_q;

    for (n = 0; n < LANES; n = n + 1) write_o[n] <= ready_q && lane_q == n[LANE_W-1:0];
    write_address_o <= {page_q, address_q[FEATURE_W-1:0]};
    write_code_o    <= rows_data_i;

    if (flush_i) {ready_q, ended_q, offer_q, opening_q, pausing_q, page_q} <= 6'b000100;
    if (flush_i) {mid_row_q, gathered_q} <= 0;
    if (rst_i) {ready_q, mid_row_q} <= 0;
  end

  assign rows_ready_o      = ready_q;
  assign mid_row_o         = mid_row_q;
  assign offer_o           = offer_q;
  assign offer_last_lane_o = last_whole_q;
  assign read_page_o       = ~page_q;
endmodule
`default_nettype wire
