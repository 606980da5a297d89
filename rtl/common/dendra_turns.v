`default_nettype none
// Lets images and rows into the core in turn, so that every row meets one whole model.
// An image that is on offer stops new rows, and goes in once those under way have been answered.
module dendra_turns #(
  parameter MOST_ROWS = 16  // that can be under way
) (
  input  wire clk_i,
  input  wire rst_i,

  input  wire image_valid_i,
  output wire image_ready_o,
  input  wire image_last_i,
  output wire restart_o,       // an image has ended, whole or not: the next begins afresh
  input  wire loaded_i,        // it was whole

  output wire rows_open_o,     // a beat of a row may pass
  input  wire row_beat_i,      // and one does
  input  wire mid_row_i,
  output wire hurry_o,         // no more rows will come to fill the batch
  input  wire answer_taken_i   // its last byte
);
  localparam COUNT_W = $clog2(MOST_ROWS + 1);

  reg               image_turn_q, restart_q, hurry_q;
  reg               began_q, ended_q;  // a row did, in the last clock
  reg [COUNT_W-1:0] under_way_q;
  initial {image_turn_q, restart_q, hurry_q, began_q, ended_q, under_way_q} = 0;

  wire image_ends = image_turn_q && image_valid_i && image_last_i;
  wire empty      = under_way_q == 0 && !began_q;

  always @(posedge clk_i) begin
    began_q      <= row_beat_i && !mid_row_i;
    ended_q      <= answer_taken_i;
    under_way_q  <= under_way_q + {{COUNT_W - 1{ended_q && !began_q}}, began_q != ended_q};
    hurry_q      <= image_valid_i;
    image_turn_q <= image_turn_q ? !image_ends : image_valid_i && empty;
    restart_q    <= image_ends;
    if (rst_i) {image_turn_q, began_q, ended_q, under_way_q} <= 0;
  end

  assign image_ready_o = image_turn_q;
  assign restart_o     = restart_q;
  assign hurry_o       = hurry_q;
  assign rows_open_o   = loaded_i && !image_turn_q && !restart_q && (mid_row_i || !image_valid_i);
endmodule
`default_nettype wire
