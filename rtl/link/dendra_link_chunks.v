`default_nettype none
`include "dendra_link.vh"
// Reads the host's stream as chunks, and tags each of their bytes as a weight or part of a row.
// It adds no delay. digest_o is the BSD checksum of the weights that have left since the flush.
module dendra_link_chunks (
  input  wire        clk_i,
  input  wire        flush_i,
  input  wire        in_valid_i,
  output wire        in_ready_o,
  input  wire [7:0]  in_data_i,
  output wire        out_valid_o,
  input  wire        out_ready_i,
  output reg         out_row_o,
  output wire        out_last_o,
  output wire [7:0]  out_data_o,
  output wire        weight_o,  // a weight leaves
  output reg  [15:0] digest_o
);
  reg inside_q, ends_rows_q;
  reg [`LINK_CHUNK_LENGTH_BITS-1:0] following_q;  // bytes of the chunk after this one

  wire move = in_valid_i && out_ready_i;

  assign in_ready_o  = out_ready_i;
  assign out_valid_o = in_valid_i && inside_q && !flush_i;
  assign out_last_o  = ends_rows_q && following_q == 0;
  assign out_data_o  = in_data_i;
  assign weight_o    = move && inside_q && !out_row_o;

  always @(posedge clk_i) begin
    if (move && !inside_q) begin
      out_row_o   <= in_data_i[`LINK_CHUNK_ROWS];
      ends_rows_q <= in_data_i[`LINK_CHUNK_LAST];
      following_q <= in_data_i[`LINK_CHUNK_LENGTH_BITS-1:0];
    end else if (move) following_q <= following_q - 1'b1;

    if (flush_i) inside_q <= 1'b0;
    else if (move) inside_q <= !inside_q || following_q != 0;

    if (flush_i) digest_o <= 0;
    else if (weight_o) digest_o <= {digest_o[0], digest_o[15:1]} + {8'd0, in_data_i};
  end
endmodule
`default_nettype wire
