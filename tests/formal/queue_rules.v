`default_nettype none
// A queue gives each word once, unchanged and in order. The solver picks one word to watch, which
// stands for all. The outputs let the queue say where in its registers that word must be.
module queue_rules #(
  parameter WIDTH   = 8,
  parameter COUNT_W = 4  // enough for more words than the queue holds
) (
  input  wire               in_clk_i,
  input  wire               out_clk_i,
  input  wire               rst_i,
  input  wire               in_valid_i,
  input  wire               in_ready_i,
  input  wire [  WIDTH-1:0] in_data_i,
  input  wire               out_valid_i,
  input  wire               out_ready_i,
  input  wire [  WIDTH-1:0] out_data_i,
  output reg  [COUNT_W-1:0] pushed_o = 0,
  output wire [COUNT_W-1:0] held_o,
  output wire [COUNT_W-1:0] watched_o,  // the watched word's turn
  output wire               inside_o,   // whether it waits behind the output
  output reg  [  WIDTH-1:0] word_o
);
  reg [COUNT_W-1:0] popped_q = 0;
  wire push = in_valid_i && in_ready_i;
  wire pop = out_valid_i && out_ready_i;
  wire [COUNT_W-1:0] ahead = watched_o - popped_q;
  wire offered = out_valid_i && ahead == 0;

  assign watched_o = $anyconst;
  assign held_o    = pushed_o - popped_q;
  assign inside_o  = ahead < held_o && !offered;

  always @(posedge in_clk_i) begin
    pushed_o <= rst_i ? 0 : pushed_o + push;
    if (push && pushed_o == watched_o) word_o <= in_data_i;
  end

  always @(posedge out_clk_i) popped_q <= rst_i ? 0 : popped_q + pop;

  always @* begin
    if (out_valid_i) assert (held_o != 0);
    if (offered) assert (out_data_i == word_o);
  end

  stream_rules #(.WIDTH(WIDTH)) out_rules (
    .clk_i(out_clk_i), .rst_i(rst_i),
    .valid_i(out_valid_i), .ready_i(out_ready_i), .data_i(out_data_i));
endmodule
`default_nettype wire
