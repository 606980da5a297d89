`default_nettype none
`include "dendra_link.vh"
// The accelerator behind a pair of byte streams: the link on one clock, the engine on another.
// This is what a board's top wraps in a UART or a FIFO, and what the `sim` device runs.
module dendra_system #(
  parameter ENGINE        = 0,  // these six are dendra_core's
  parameter CELLS         = 8,
  parameter LANES         = 4,
  parameter DEPTH         = 512,
  parameter FEATURES      = 128,
  parameter CLASSES       = 128,
  parameter BOARD_ID      = 0,
  parameter BUFFER_BITS   = 10,   // the link's buffer holds 2^BUFFER_BITS bytes; 9 to 15
  parameter CROSSING_BITS = 2,    // each clock crossing holds 2^CROSSING_BITS; 4 for a byte a clock
  parameter LINGER        = 2000  // link clocks for which a reply waits for more answers
) (
  input  wire       link_clk_i,
  input  wire       rst_i,  // synchronous to link_clk_i; the core's reset follows from it
  input  wire       core_clk_i,

  input  wire       rx_valid_i,  // a byte is taken on any clock
  input  wire [7:0] rx_data_i,
  output wire       tx_valid_o,
  input  wire       tx_ready_i,
  output wire [7:0] tx_data_o,

  output wire       connected_o,  // a host has shaken hands
  output wire       loaded_o,     // weights have arrived
  output wire       busy_o,       // a reply is open
  output wire       fault_o,      // the last frame was damaged or refused

  // For a simulator, which stops the core's clock after a few idle ones, and counts its cycles.
  output wire       idle_o,       // no byte moves between the link and the engine, which waits
  output wire       row_byte_o,   // the engine takes a byte of a row
  output wire       answer_end_o  // it gives the last byte of an answer
);
  localparam [7:0] VERSION = `LINK_VERSION;
  localparam [8*`LINK_IDENTITY_SIZE-1:0] IDENTITY = {
    CLASSES[15:0], FEATURES[15:0], DEPTH[31:16], DEPTH[15:0], LANES[15:0], CELLS[15:0],
    ENGINE[7:0], BUFFER_BITS[7:0], BOARD_ID[7:0], VERSION
  };

  wire restart, flush;
  wire stream_valid, stream_ready, stream_row, stream_last, reply_valid, reply_ready;
  wire [7:0] stream_data, reply_data;

  dendra_link #(.IDENTITY(IDENTITY), .BUFFER_BITS(BUFFER_BITS), .LINGER(LINGER)) link (
    .clk_i(link_clk_i), .rst_i(rst_i),
    .rx_valid_i(rx_valid_i), .rx_data_i(rx_data_i),
    .tx_valid_o(tx_valid_o), .tx_ready_i(tx_ready_i), .tx_data_o(tx_data_o),
    .restart_o(restart), .flush_i(flush),
    .out_valid_o(stream_valid), .out_ready_i(stream_ready), .out_row_o(stream_row),
    .out_last_o(stream_last), .out_data_o(stream_data),
    .answers_valid_i(reply_valid), .answers_ready_o(reply_ready), .answers_data_i(reply_data),
    .connected_o(connected_o), .loaded_o(loaded_o), .busy_o(busy_o), .fault_o(fault_o));

  wire core_rst, core_valid, core_row, core_last, rows_ready, engine_idle;
  wire answers_valid, answers_ready, answers_last, unused_loaded, unused_mid_row;
  wire [7:0] core_data, answers_data;
  wire core_ready = !core_row || rows_ready;

  dendra_link_crossing #(.DEPTH(1 << CROSSING_BITS)) crossing (
    .link_clk_i(link_clk_i), .restart_i(restart), .flush_o(flush),
    .link_in_valid_i(stream_valid), .link_in_ready_o(stream_ready),
    .link_in_data_i({stream_row, stream_last, stream_data}),
    .link_out_valid_o(reply_valid), .link_out_ready_i(reply_ready), .link_out_data_o(reply_data),
    .core_clk_i(core_clk_i), .core_rst_o(core_rst),
    .core_out_valid_o(core_valid), .core_out_ready_i(core_ready),
    .core_out_data_o({core_row, core_last, core_data}),
    .core_in_valid_i(answers_valid), .core_in_ready_o(answers_ready),
    .core_in_data_i(answers_data));

  dendra_engine #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES)
  ) engine (
    .clk_i(core_clk_i), .rst_i(core_rst), .idle_o(engine_idle),
    .weights_valid_i(core_valid && !core_row), .weights_data_i(core_data), .loaded_o(unused_loaded),
    .rows_valid_i(core_valid && core_row), .rows_ready_o(rows_ready), .rows_data_i(core_data),
    .rows_last_i(core_last), .hurry_i(1'b0), .mid_row_o(unused_mid_row),
    .answers_valid_o(answers_valid), .answers_ready_i(answers_ready),
    .answers_data_o(answers_data), .answers_last_o(answers_last));

  wire link_moves = flush || (stream_valid && stream_ready) || (reply_valid && reply_ready);
  wire core_moves = (core_valid && core_ready) || (answers_valid && answers_ready);

  assign idle_o       = engine_idle && !link_moves && !core_moves;
  assign row_byte_o   = core_valid && core_row && rows_ready;
  assign answer_end_o = answers_valid && answers_ready && answers_last;
endmodule
`default_nettype wire
