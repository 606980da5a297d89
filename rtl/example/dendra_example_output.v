`default_nettype none
// Shows each answer on LEDs as it goes to the UART. After a loss of input it sends four bytes of
// all ones between two answers, which no answer of a model with fewer than 256 classes can be.
module dendra_example_output (
  input  wire       clk_i,
  input  wire       rst_i,
  input  wire       lost_i,

  input  wire       answer_valid_i,
  output wire       answer_ready_o,
  input  wire [7:0] answer_data_i,
  input  wire       answer_last_i,

  output wire       byte_valid_o,
  input  wire       byte_ready_i,
  output wire [7:0] byte_data_o,

  output wire [4:0] class_o,
  output wire       accepted_o,
  output wire       rejected_o
);
  reg [4:0] class_q;
  reg [3:0] marks_q;  // a bit for each byte of the mark that is still to go
  reg mid_answer_q, unreported_q, accepted_q, rejected_q;
  initial {class_q, marks_q, mid_answer_q, unreported_q, accepted_q, rejected_q} = 0;

  wire marking = marks_q[0];
  wire beat    = answer_valid_i && answer_ready_o;
  wire reports = unreported_q && !marking && !mid_answer_q && !beat;

  // An answer begins with the class, and its very last bit says whether the row is accepted.
  always @(posedge clk_i) begin
    if (beat) begin
      mid_answer_q <= !answer_last_i;
      if (!mid_answer_q) class_q <= answer_data_i[4:0];
      if (answer_last_i) {accepted_q, rejected_q} <= {answer_data_i[7], !answer_data_i[7]};
    end
    unreported_q <= lost_i || (unreported_q && !reports);
    if (reports) marks_q <= 4'b1111;
    else if (byte_ready_i) marks_q <= marks_q >> 1;
    if (rst_i) mid_answer_q <= 1'b0;
  end

  assign answer_ready_o = byte_ready_i && !marking;
  assign byte_valid_o   = marking || answer_valid_i;
  assign byte_data_o    = marking ? 8'hff : answer_data_i;
  assign class_o        = class_q;
  assign accepted_o     = accepted_q;
  assign rejected_o     = rejected_q;
endmodule
`default_nettype wire
