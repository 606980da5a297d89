`default_nettype none
// Holds the latest samples, and says when they make a whole window. Its memory has one port, so
// that it fits a UP5K's large RAM: a new value waits for a clock in which none is read.
module dendra_front_ring #(
  parameter VALUES = 2048
) (
  input  wire                      clk_i,
  input  wire                      rst_i,
  input  wire [              15:0] window_i,  // both in values
  input  wire [              15:0] hop_i,

  input  wire                      in_valid_i,
  output wire                      in_ready_o,
  input  wire [              15:0] in_data_i,
  input  wire                      in_last_i,  // once its whole windows are done, drop the rest

  output wire                      whole_o,
  output wire [$clog2(VALUES)-1:0] start_o,
  input  wire                      done_i,     // moves the window on by a hop

  input  wire                      read_i,
  input  wire [$clog2(VALUES)-1:0] address_i,
  output wire [              15:0] value_o     // a clock later
);
  localparam ADDRESS_W = $clog2(VALUES), HELD_W = 17;

`ifdef DENDRA_SPRAM_FRONT
  (* ram_style = "huge" *)
`endif
  reg [15:0] values[0:VALUES-1];
  reg [15:0] value_q, new_q;
  reg waits_q;
  reg [ADDRESS_W-1:0] start_q, end_q;
  reg signed [HELD_W-1:0] held_q;  // negative while the values between two windows go by
  reg whole_q, ending_q;
  reg moved_q;  // held_q has just changed, so whole_q is out of date
  initial {waits_q, start_q, end_q, held_q, whole_q, ending_q, moved_q} = 0;

  wire full = !held_q[HELD_W-1] && held_q[ADDRESS_W];
  wire beat = in_valid_i && in_ready_o;
  wire writes = waits_q && !read_i && !done_i;
  wire [ADDRESS_W-1:0] address = read_i ? address_i : end_q;

  always @(posedge clk_i) begin
    if (writes) values[address] <= new_q;
    else value_q <= values[address];

    if (beat) {new_q, ending_q} <= {in_data_i, in_last_i};
    waits_q <= beat || (waits_q && !writes);
    if (writes) end_q <= end_q + 1'b1;
    moved_q <= writes || done_i;
    if (writes || done_i) held_q <= held_q + (done_i ? ~{1'b0, hop_i} : 0) + 1'b1;
    if (done_i) start_q <= start_q + hop_i[ADDRESS_W-1:0];
    whole_q <= !done_i && held_q >= $signed({1'b0, window_i});
    if (rst_i || (ending_q && !waits_q && !moved_q && !whole_q))
      {start_q, end_q, held_q, whole_q, ending_q, waits_q} <= 0;
  end

  assign in_ready_o = !full && !ending_q && !waits_q;
  assign whole_o    = whole_q && !done_i;
  assign start_o    = start_q;
  assign value_o    = value_q;
endmodule
`default_nettype wire
