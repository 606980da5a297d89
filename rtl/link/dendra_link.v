`default_nettype none
`include "dendra_link.vh"
// The wire protocol's FPGA end; docs/protocol.md describes it. It takes a byte from the line on
// any clock, so a stuck engine never keeps a restart out. It is silent until the first restart.
module dendra_link #(
  parameter [8*`LINK_IDENTITY_SIZE-1:0] IDENTITY = 0,
  parameter BUFFER_BITS = 10,
  parameter LINGER      = 2000
) (
  input  wire       clk_i,
  input  wire       rst_i,

  input  wire       rx_valid_i,
  input  wire [7:0] rx_data_i,
  output wire       tx_valid_o,
  input  wire       tx_ready_i,
  output wire [7:0] tx_data_o,

  output wire       restart_o,  // asks for the engine and its streams to be reset
  input  wire       flush_i,    // from the clock after restart_o until that is done

  output wire       out_valid_o,
  input  wire       out_ready_i,
  output wire       out_row_o,  // not a weight
  output wire       out_last_o,
  output wire [7:0] out_data_o,
  input  wire       answers_valid_i,
  output wire       answers_ready_o,
  input  wire [7:0] answers_data_i,

  output reg        connected_o,
  output reg        loaded_o,
  output wire       busy_o,
  output wire       fault_o
);
  wire asks_restart, header, body, good, damaged;
  wire [`LINK_ROUND_BITS-1:0] round;
  wire [15:0] limit, cursor;
  wire [7:0] body_data;
  dendra_link_receiver receiver (
    .clk_i(clk_i), .rst_i(rst_i), .rx_valid_i(rx_valid_i), .rx_data_i(rx_data_i),
    .restart_o(asks_restart), .round_o(round), .limit_o(limit), .cursor_o(cursor),
    .header_o(header), .body_o(body), .data_o(body_data), .good_o(good), .damaged_o(damaged));

  wire flush = flush_i || !connected_o;
  wire restart = good && asks_restart;
  wire commit = good && !asks_restart && !flush;

  wire stream_valid, stream_ready, refused, overflowed, drained;
  wire [15:0] accepted, consumed;
  wire [7:0] stream_data;
  dendra_link_buffer #(.BUFFER_BITS(BUFFER_BITS)) buffer (
    .clk_i(clk_i), .flush_i(flush),
    .cursor_i(cursor), .header_i(header), .body_i(body), .data_i(body_data),
    .commit_i(commit), .restart_i(restart),
    .accepted_o(accepted), .consumed_o(consumed),
    .refused_o(refused), .overflowed_o(overflowed), .drained_o(drained),
    .out_valid_o(stream_valid), .out_ready_i(stream_ready), .out_data_o(stream_data));

  wire weight;
  wire [15:0] digest;
  dendra_link_chunks chunks (
    .clk_i(clk_i), .flush_i(flush),
    .in_valid_i(stream_valid), .in_ready_o(stream_ready), .in_data_i(stream_data),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_row_o(out_row_o),
    .out_last_o(out_last_o), .out_data_o(out_data_o), .weight_o(weight), .digest_o(digest));

  reg [`LINK_ROUND_BITS-1:0] round_q;
  reg [15:0] limit_q;
  reg drained_q, quarter_q;

  always @(posedge clk_i) begin
    if (restart || commit) {round_q, limit_q} <= {round, limit};
    drained_q   <= drained;
    quarter_q   <= consumed[BUFFER_BITS-2];
    connected_o <= !rst_i && (connected_o || restart);
    loaded_o    <= !rst_i && connected_o && (loaded_o || weight);
  end

  // The host hears of each good frame, of each quarter of the buffer that is freed, and of the end.
  wire news = commit || quarter_q != consumed[BUFFER_BITS-2] || (drained && !drained_q);

  wire [`LINK_FLAG_IDENTITY-1:0] flags;
  assign flags[`LINK_ROUND_BITS-1:0]  = round_q;
  assign flags[`LINK_FLAG_REFUSED]    = refused;
  assign flags[`LINK_FLAG_OVERFLOWED] = overflowed;
  assign flags[`LINK_FLAG_DRAINED]    = drained_q;
  assign flags[`LINK_FLAG_LOADED]     = loaded_o;

  wire reply_valid, reply_ready, reply_crc, reply_delimiter, sending;
  wire [7:0] reply_data;
  dendra_link_sender #(.IDENTITY(IDENTITY), .LINGER(LINGER)) sender (
    .clk_i(clk_i), .flush_i(flush), .limit_i(limit_q), .news_i(news),
    .accepted_i(accepted), .consumed_i(consumed), .flags_i(flags), .digest_i(digest),
    .answers_valid_i(answers_valid_i), .answers_ready_o(answers_ready_o),
    .answers_data_i(answers_data_i),
    .out_valid_o(reply_valid), .out_ready_i(reply_ready), .out_data_o(reply_data),
    .out_crc_o(reply_crc), .out_delimiter_o(reply_delimiter), .busy_o(sending));

  dendra_link_framer framer (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(reply_valid), .in_ready_o(reply_ready), .in_data_i(reply_data),
    .in_crc_i(reply_crc), .in_delimiter_i(reply_delimiter),
    .tx_valid_o(tx_valid_o), .tx_ready_i(tx_ready_i), .tx_data_o(tx_data_o));

  assign restart_o = restart || rst_i;
  assign busy_o    = sending && connected_o;
  assign fault_o   = damaged || refused;
endmodule
`default_nettype wire
