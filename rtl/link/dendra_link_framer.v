`default_nettype none
// Puts a reply's bytes on the line, one clock late, and supplies those that depend on the rest.
// The code is COBS read backwards, which needs no look ahead: a zero becomes its distance from the
// previous zero, and a frame's closing zero leads the host back through them.
module dendra_link_framer (
  input  wire       clk_i,
  input  wire       rst_i,
  input  wire       in_valid_i,
  output wire       in_ready_o,
  input  wire [7:0] in_data_i,
  input  wire       in_crc_i,        // instead of the data: the CRC's next byte
  input  wire       in_delimiter_i,  // instead of the data: the end of the frame
  output reg        tx_valid_o,
  input  wire       tx_ready_i,
  output reg  [7:0] tx_data_o
);
  wire move = in_valid_i && in_ready_o;

  // Fed its own lowest byte, the register just shifts.
  wire [7:0] crc_low;
  wire [23:0] unused_crc;
  dendra_crc32 maker_crc (
    .clk_i(clk_i), .clear_i(in_valid_i && in_delimiter_i), .valid_i(move),
    .data_i(in_crc_i ? crc_low : in_data_i), .state_o({unused_crc, crc_low}));

  wire [7:0] data = in_crc_i ? ~crc_low : in_data_i;
  reg  [7:0] distance_q;

  assign in_ready_o = !tx_valid_o || tx_ready_i;

  always @(posedge clk_i) begin
    if (move) begin
      tx_data_o  <= in_delimiter_i ? 8'd0 : data == 0 ? distance_q : data;
      distance_q <= in_delimiter_i || data == 0 ? 8'd1 : distance_q + 1'b1;
    end
    tx_valid_o <= !rst_i && (in_valid_i || !in_ready_o);
  end

`ifdef PROVE_dendra_link_framer
  stream_rules rules (clk_i, rst_i, tx_valid_o, tx_ready_i, tx_data_o);
`endif
endmodule
`default_nettype wire
