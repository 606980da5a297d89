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

`ifdef PROVE_dendra_link_buffer
  // The request credit. A frame is a header, a body of at least a CRC, and then perhaps a verdict.
  reg f_flushed_q, f_inside_q, f_within_credit_q;
  reg [15:0] f_start_q, f_length_q;
  initial {f_flushed_q, f_inside_q} = 0;

  wire [15:0] f_held = accepted_o - consumed_o;
  wire [15:0] f_reach = f_start_q + f_length_q - consumed_o;

  always @(posedge clk_i) begin
    f_flushed_q <= !restart_i && (flush_i || f_flushed_q);
    f_inside_q  <= header_i || (f_inside_q && !commit_i && !restart_i);
    if (header_i) {f_start_q, f_length_q} <= {cursor_i, 16'd0};
    else if (body_i) f_length_q <= f_length_q + 1'b1;
    if (header_i) f_within_credit_q <= cursor_i == accepted_o;
    else if (body_i && f_reach >= SIZE) f_within_credit_q <= 1'b0;
    if (flush_i) f_within_credit_q <= 1'b0;
  end

  always @* begin
    assume (f_flushed_q || flush_i);
    assume (header_i + body_i + commit_i + restart_i <= 3'd1 && !(commit_i && flush_i));
    if (body_i || commit_i) assume (f_inside_q && cursor_i == f_start_q + f_length_q);
    if (commit_i) assume (f_length_q >= `LINK_CRC_SIZE);
    if (f_flushed_q) begin
      // It never holds more than it can, and takes exactly the frames that keep to the credit.
      assert (f_held <= SIZE - `LINK_CRC_SIZE);
      assert (fits_q == f_within_credit_q);
      if (f_inside_q && fits_q) assert (f_start_q == accepted_o && f_length_q <= SIZE - f_held);
      // No write lands on a byte that is yet to be read.
      if (write) assert (((cursor_i - consumed_o) & (SIZE - 16'd1)) >= f_held);
    end
  end

  stream_rules rules (clk_i, flush_i, out_valid_o, out_ready_i, out_data_o);
`endif
endmodule
`default_nettype wire
