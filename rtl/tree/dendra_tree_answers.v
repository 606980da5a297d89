`default_nettype none
// Reads a row's scores and sends its answer: the best class and its score in four bytes, with the
// top bit set, or each class's score plus 2^15 in two.
module dendra_tree_answers #(
  parameter UNITS   = 1,
  parameter CLASS_W = 7
) (
  input  wire                clk_i,
  input  wire                rst_i,
  input  wire [CLASS_W-1:0]  last_class_i,
  input  wire                all_scores_i,

  input  wire                row_scored_i,
  output wire                row_answered_o,
  output wire [CLASS_W-1:0]  class_o,
  input  wire [16*UNITS-1:0] scores_i,  // two clocks after class_o; all but one are 0
  output wire                searching_o,

  output wire                valid_o,
  input  wire                ready_i,
  output wire [7:0]          data_o,
  output wire                last_o
);
  // A search reads a run of classes for the best: all of them, or one at a time for all scores.
  // It takes two clocks a class, so that a comparison has a clock to itself.
  reg               free_q, reading_q, sending_q;
  reg [CLASS_W-1:0] class_q;
  reg [3:0]         read_q, run_ends_q;  // in step with a score on its way
  reg               first_q, higher_q, row_ends_q, answered_q;
  reg [1:0]         byte_q;
  initial {reading_q, sending_q, class_q, read_q, run_ends_q, answered_q} = 0;
  initial free_q = 1'b1;

  reg [15:0] score, score_q, best_q;  // the last two plus 2^15, so that they compare unsigned
  reg [7:0]  place_q, best_class_q;  // within the run

  integer u;
  always @(*) begin
    score = 16'd0;
    for (u = 0; u < UNITS; u = u + 1) score = score | scores_i[16*u+:16];
  end

  wire [16:0] lead = {1'b0, best_q} - {1'b0, score_q};
  wire        unused = ^lead[15:0];

  wire read = reading_q && !read_q[0];
  wire final_class = class_q == last_class_i;
  wire run_ends = final_class || all_scores_i;
  wire final_byte = byte_q == (all_scores_i ? 2'd2 : 2'd3);
  wire room;
  wire sent = sending_q && room && final_byte;

  always @(posedge clk_i) begin
    if (free_q && row_scored_i && !answered_q) {free_q, reading_q} <= 2'b01;
    if (read) begin
      class_q    <= final_class ? 0 : class_q + 1'b1;
      row_ends_q <= final_class;
      reading_q  <= !run_ends;
    end
    read_q     <= {read_q[2:0], read};
    run_ends_q <= {run_ends_q[2:0], read && run_ends};

    if (read_q[1]) score_q <= score ^ 16'h8000;
    first_q  <= place_q == 8'd0;
    higher_q <= lead[16];
    if (read_q[3] && (first_q || higher_q)) {best_q, best_class_q} <= {score_q, place_q};
    if (free_q) place_q <= 8'd0;
    else if (read_q[3]) place_q <= place_q + 8'd1;

    if (!sending_q) byte_q <= {1'b0, all_scores_i};
    else if (room) byte_q <= byte_q + 2'd1;
    if (run_ends_q[3]) sending_q <= 1'b1;
    if (sent) {free_q, sending_q} <= 2'b10;
    answered_q <= sent && row_ends_q;

    if (rst_i) begin
      free_q <= 1'b1;
      {reading_q, sending_q, answered_q, class_q, read_q, run_ends_q} <= 0;
    end
  end

  wire [15:0] sent_score = {best_q[15] == all_scores_i, best_q[14:0]};
  wire [31:0] answer = {1'b1, {7{!best_q[15]}}, sent_score, best_class_q};

  dendra_skid #(.WIDTH(9)) skid (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(sending_q), .in_ready_o(room),
    .in_data_i({final_byte && row_ends_q, answer[8*byte_q+:8]}),
    .out_valid_o(valid_o), .out_ready_i(ready_i), .out_data_o({last_o, data_o}));

  assign row_answered_o = answered_q;
  assign searching_o    = reading_q;
  assign class_o        = class_q;
endmodule
`default_nettype wire
