`default_nettype none
`include "dendra_link.vh"
// Holds the host's stream from `consumed` up to `accepted`. A frame's body is written beyond
// `accepted` as it arrives, and counts only once its CRC has held, if it began exactly there and
// had room. Positions count bytes of the stream, modulo 2^16.
module dendra_link_buffer #(
  parameter BUFFER_BITS = 10  // it holds 2^BUFFER_BITS bytes; 15 at most
) (
  input  wire        clk_i,
  input  wire        flush_i,  // drops what it holds

  input  wire [15:0] cursor_i,
  input  wire        header_i,
  input  wire        body_i,
  input  wire [7:0]  data_i,
  input  wire        commit_i,   // the frame is good: accept it or refuse it
  input  wire        restart_i,  // the frame is good, and the stream starts again at its end

  output reg  [15:0] accepted_o,
  output reg  [15:0] consumed_o,
  output reg         refused_o,     // the last good frame
  output reg         overflowed_o,  // some frame since the last accepted one found no room
  output wire        drained_o,

  output reg         out_valid_o,
  input  wire        out_ready_i,
  output reg  [7:0]  out_data_o
);
  localparam [BUFFER_BITS:0] SIZE = 1 << BUFFER_BITS;

  generate
    if (BUFFER_BITS > 15) begin : g_refuse
      BUFFER_BITS_must_be_at_most_15 refuse ();
    end
  endgenerate

  reg [7:0] bytes[0:SIZE-1];
  reg in_place_q, fits_q;  // of the frame that is arriving

  wire full = cursor_i[BUFFER_BITS:0] == (consumed_o[BUFFER_BITS:0] ^ SIZE);
  wire write = body_i && fits_q && !full;

  always @(posedge clk_i) begin
    if (header_i) begin
      in_place_q <= cursor_i == accepted_o;
      fits_q     <= cursor_i == accepted_o;
    end else if (body_i && full) fits_q <= 1'b0;
    if (write) bytes[cursor_i[BUFFER_BITS-1:0]] <= data_i;

    if (commit_i) begin
      refused_o <= !fits_q;
      if (in_place_q) overflowed_o <= !fits_q;
    end
    if (flush_i) {in_place_q, fits_q, refused_o, overflowed_o} <= 0;
    if (restart_i || (commit_i && fits_q)) accepted_o <= cursor_i - `LINK_CRC_SIZE;
  end

  wire empty = consumed_o[BUFFER_BITS:0] == accepted_o[BUFFER_BITS:0];
  wire advance = !out_valid_o || out_ready_i;

  always @(posedge clk_i) begin
    if (advance) out_data_o <= bytes[consumed_o[BUFFER_BITS-1:0]];
    out_valid_o <= !flush_i && (!empty || !advance);
    if (flush_i) consumed_o <= accepted_o;
    else if (advance && !empty) consumed_o <= consumed_o + 1'b1;
  end

  assign drained_o = empty && !out_valid_o;
endmodule
`default_nettype wire
