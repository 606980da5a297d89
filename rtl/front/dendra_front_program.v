`default_nettype none
`include "dendra_front.vh"
// Keeps the program at the head of an image. An image that has none turns the front end off.
module dendra_front_program #(
  parameter WORDS = 512
) (
  input  wire                      clk_i,
  input  wire                      rst_i,  // the next byte begins an image

  input  wire                      image_valid_i,
  input  wire [               7:0] image_data_i,
  output wire                      rest_valid_o,

  output wire                      loaded_o,
  output wire                      bypassed_o,
  output wire [              15:0] window_o,
  output wire [              15:0] hop_o,
  output wire [              15:0] channels_o,
  input  wire [ $clog2(WORDS)-1:0] pc_i,
  output wire [`FRONT_FINAL_BIT:0] word_o   // a clock later
);
  localparam LAST_BYTE = `FRONT_WORD_BYTES - 1;

  (* no_rw_check *) reg [`FRONT_FINAL_BIT:0] words[0:WORDS-1];
  reg [`FRONT_FINAL_BIT:0] word_q;
  reg [15:0] number_q, window_q, hop_q, channels_q;
  reg [$clog2(WORDS)-1:0] written_q;
  reg [1:0] headings_q;
  reg begun_q, whole_q, loaded_q, bypassed_q;
  reg [LAST_BYTE:0] in_word_q;  // a bit for the byte of a word that comes next
  initial {written_q, headings_q, begun_q, whole_q, loaded_q, bypassed_q, in_word_q} = 0;

  wire marked       = !begun_q && image_data_i[`FRONT_MARK_BIT];
  wire word_ends    = image_valid_i && in_word_q[LAST_BYTE];
  wire in_heading   = headings_q != `FRONT_HEADING_WORDS;
  wire program_ends = in_word_q[LAST_BYTE] && !in_heading && image_data_i[`FRONT_FINAL_BIT%8];

  always @(posedge clk_i) begin
    if (image_valid_i) begin
      begun_q   <= 1'b1;
      number_q  <= {image_data_i, number_q[15:8]};
      in_word_q <= {in_word_q[LAST_BYTE-1:0], marked || (in_word_q[LAST_BYTE] && !program_ends)};
      if (program_ends) whole_q <= 1'b1;
      // Only the table's first byte retires the old model, so the program waits for that.
      loaded_q <= whole_q;
      if (!begun_q) bypassed_q <= !marked;
    end
    if (word_ends && in_heading) begin
      {window_q, hop_q, channels_q} <= {hop_q, channels_q, number_q};
      headings_q <= headings_q + 2'd1;
    end
    if (word_ends && !in_heading) begin
      words[written_q] <= {image_data_i[`FRONT_FINAL_BIT%8:0], number_q};
      written_q <= written_q + 1'b1;
    end
    word_q <= words[pc_i];
    if (rst_i) {begun_q, whole_q, in_word_q, headings_q, written_q} <= 0;
  end

  assign rest_valid_o = image_valid_i && !marked && in_word_q == 0;
  assign loaded_o     = loaded_q;
  assign bypassed_o   = bypassed_q;
  assign window_o     = window_q;
  assign hop_o        = hop_q;
  assign channels_o   = channels_q;
  assign word_o       = word_q;
endmodule
`default_nettype wire
