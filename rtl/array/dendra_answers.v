`default_nettype none
// Turns stored results into the answer stream. A winner is its class, a 23-bit score, and a bit
// that says whether it fires, in 7 clocks. A total is two bytes in 6 clocks, or if wide three in 7.
module dendra_answers #(
  parameter CLASS_W    = 7,
  parameter TOTAL_W    = 16,
  parameter WORD_DELAY = 1   // 1 keeps the memory's slow output out of the adder's path
) (
  input  wire                       clk_i,
  input  wire                       rst_i,
  input  wire                       flush_i,
  input  wire                       totals_i,
  input  wire                       strict_i,
  input  wire                       number_i,  // any score is accepted
  input  wire [TOTAL_W+1:0]         offset_i,  // a score is its total less this

  input  wire                       stored_i,
  output reg                        next_word_o,
  output reg                        next_page_o,
  input  wire [CLASS_W+TOTAL_W+1:0] word_i,

  output reg                        answers_valid_o,
  input  wire                       answers_ready_i,
  output reg  [7:0]                 answers_data_o,
  output reg                        answers_last_o
);
  localparam SCORE_W = TOTAL_W + 2;
  localparam WIDE    = TOTAL_W > 16;

  wire               ends_batch, ends_row;
  wire [7:0]         nearest;
  wire [TOTAL_W-1:0] total_n;
  dendra_delay #(.WIDTH(CLASS_W + TOTAL_W + 2), .CLOCKS(WORD_DELAY)) word_delay (
    .clk_i(clk_i), .data_i(word_i), .data_o({ends_batch, ends_row, nearest[CLASS_W-1:0], total_n}));
  generate
    if (CLASS_W < 8) begin : few_classes
      assign nearest[7:CLASS_W] = 0;
    end
  endgenerate

  // A word's steps, one bit at a time: next_word_o, these two, and then one for each byte.
  reg addressed_q, fetched_q, at_class_q, at_low_q, at_high_q, at_top_q;
  reg [SCORE_W-1:0] score_q;
  reg               nonzero_q, fires_q;

  wire moves     = ~answers_valid_o | answers_ready_i;
  wire negative  = score_q[SCORE_W-1];
  wire two_bytes = totals_i & ~WIDE;
  wire at_last   = at_top_q | at_high_q & two_bytes;
  wire ends      = moves & at_last;
  wire [7:0] top = {fires_q & ~(totals_i & WIDE), {24 - SCORE_W{negative}}, score_q[SCORE_W-2:16]};

  always @(posedge clk_i) begin
    score_q   <= ~({2'b11, total_n} + offset_i);
    nonzero_q <= score_q != 0;
    fires_q   <= number_i | ~negative & (nonzero_q | ~strict_i);

    next_word_o <= ends;
    next_page_o <= ends & ends_batch;
    addressed_q <= next_word_o | addressed_q & ~stored_i;
    fetched_q   <= addressed_q & stored_i;
    at_class_q  <= fetched_q | at_class_q & ~moves;
    if (moves) begin
      {at_low_q, at_high_q, at_top_q} <= {at_class_q, at_low_q, at_high_q & ~two_bytes};
      answers_valid_o <= at_class_q & ~totals_i | at_low_q | at_high_q | at_top_q;
      answers_last_o  <= at_last & ends_row;
      answers_data_o  <= nearest & {8{at_class_q}} | score_q[7:0] & {8{at_low_q}} |
                         score_q[15:8] & {8{at_high_q}} | top & {8{at_top_q}};
    end

    if (flush_i) begin
      {next_word_o, next_page_o, fetched_q, at_class_q, at_low_q, at_high_q, at_top_q} <= 0;
      addressed_q <= 1'b1;
    end
    if (rst_i | flush_i) answers_valid_o <= 1'b0;
  end
endmodule
`default_nettype wire
