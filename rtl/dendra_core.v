`default_nettype none
// The classifier, with AXI-Stream ports: an engine, and optionally an encoder and a front end.
// docs/embedding.md describes the streams, and `dendra export` works out the parameters.
module dendra_core #(
  parameter ENGINE   = 0,    // 0: the dendrite array; 1: Bell's trees
  parameter CELLS    = 8,    // pairs a clock in each lane; trees ignore it
  parameter LANES    = 4,    // rows computed at once
  parameter DEPTH    = 512,  // slots of CELLS pairs, or tree nodes
  parameter FEATURES = 128,  // the most that a model may read
  parameter CLASSES  = 128,
  parameter ENCODER  = 0,    // words in the encoder's table; with 0, rows are codes
  parameter FRONT    = 0,    // values in the front end's ring; with 0, it takes no samples
  parameter PROGRAM  = 512   // words in the front end's program
) (
  input  wire       clk_i,
  input  wire       rst_i,  // synchronous; drops rows and answers, keeps the model

  // An image, as one packet. It waits until the rows under way have been answered.
  input  wire       s_axis_weights_tvalid,
  output wire       s_axis_weights_tready,
  input  wire [7:0] s_axis_weights_tdata,
  input  wire       s_axis_weights_tlast,

  // A feature a beat. tlast, at the end of a row, starts the engine with the rows that it has.
  // For a model of recordings, each channel of a sample in turn; tlast ends a recording.
  input  wire       s_axis_rows_tvalid,
  output wire       s_axis_rows_tready,
  input  wire [(ENCODER != 0 ? 15 : 7):0] s_axis_rows_tdata,
  input  wire       s_axis_rows_tlast,

  // A packet for each row, in order.
  output wire       m_axis_answers_tvalid,
  input  wire       m_axis_answers_tready,
  output wire [7:0] m_axis_answers_tdata,
  output wire       m_axis_answers_tlast
);
  // Each engine holds at most four batches, and the encoder and the ports a few rows more.
  localparam MOST_ROWS = 4 * LANES + 8;

  wire restart, table_loaded, engine_loaded, rows_open, rows_ready, mid_row, hurry;
  wire image_byte   = s_axis_weights_tvalid && s_axis_weights_tready;
  wire answer_taken = m_axis_answers_tvalid && m_axis_answers_tready && m_axis_answers_tlast;

  wire table_byte, values_valid, values_last;
  wire [(ENCODER != 0 ? 15 : 7):0] values;
  wire rows_valid = values_valid && rows_open;

  generate
    if (FRONT != 0 && ENCODER != 0) begin : g_front
      dendra_front #(.VALUES(FRONT), .PROGRAM(PROGRAM)) front (
        .clk_i(clk_i), .rst_i(rst_i),
        .image_valid_i(image_byte), .image_data_i(s_axis_weights_tdata), .image_ended_i(restart),
        .rest_valid_o(table_byte),
        .samples_valid_i(s_axis_rows_tvalid), .samples_ready_o(s_axis_rows_tready),
        .samples_data_i(s_axis_rows_tdata), .samples_last_i(s_axis_rows_tlast),
        .values_valid_o(values_valid), .values_ready_i(rows_ready && rows_open),
        .values_data_o(values), .values_last_o(values_last));
    end else begin : g_rows
      assign table_byte         = image_byte;
      assign values_valid       = s_axis_rows_tvalid;
      assign s_axis_rows_tready = rows_ready && rows_open;
      assign values             = s_axis_rows_tdata;
      assign values_last        = s_axis_rows_tlast;
    end
  endgenerate

  dendra_turns #(.MOST_ROWS(MOST_ROWS)) turns (
    .clk_i(clk_i), .rst_i(rst_i),
    .image_valid_i(s_axis_weights_tvalid), .image_ready_o(s_axis_weights_tready),
    .image_last_i(s_axis_weights_tlast), .restart_o(restart),
    .loaded_i(table_loaded && engine_loaded),
    .rows_open_o(rows_open), .row_beat_i(rows_valid && rows_ready), .mid_row_i(mid_row),
    .hurry_o(hurry), .answer_taken_i(answer_taken));

  wire weights_valid, codes_valid, codes_ready, codes_last, codes_mid_row, outside, unused_idle;
  wire [7:0] codes, answer;

  // The top bit of an answer's last byte says that the row is accepted.
  assign m_axis_answers_tdata = {answer[7] && !(outside && m_axis_answers_tlast), answer[6:0]};

  generate
    if (ENCODER != 0) begin : g_encoder
      wire unused = codes_mid_row;

      dendra_encoder #(.WORDS(ENCODER), .LANES(LANES)) encoder (
        .clk_i(clk_i), .rst_i(rst_i || restart),
        .image_valid_i(table_byte), .image_data_i(s_axis_weights_tdata),
        .weights_valid_o(weights_valid), .loaded_o(table_loaded),
        .values_valid_i(rows_valid), .values_ready_o(rows_ready),
        .values_data_i(values), .values_last_i(values_last), .mid_row_o(mid_row),
        .codes_valid_o(codes_valid), .codes_ready_i(codes_ready),
        .codes_data_o(codes), .codes_last_o(codes_last),
        .answer_taken_i(answer_taken), .answer_outside_o(outside));
    end else begin : g_codes
      assign weights_valid = table_byte;
      assign table_loaded  = 1'b1;
      assign codes_valid   = rows_valid;
      assign rows_ready    = codes_ready;
      assign codes         = values;
      assign codes_last    = values_last;
      assign mid_row       = codes_mid_row;
      assign outside       = 1'b0;
    end
  endgenerate

  dendra_engine #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES)
  ) engine (
    .clk_i(clk_i), .rst_i(rst_i || restart), .idle_o(unused_idle),
    .weights_valid_i(weights_valid), .weights_data_i(s_axis_weights_tdata),
    .loaded_o(engine_loaded),
    .rows_valid_i(codes_valid), .rows_ready_o(codes_ready), .rows_data_i(codes),
    .rows_last_i(codes_last), .hurry_i(hurry), .mid_row_o(codes_mid_row),
    .answers_valid_o(m_axis_answers_tvalid), .answers_ready_i(m_axis_answers_tready),
    .answers_data_o(answer), .answers_last_o(m_axis_answers_tlast));
endmodule
`default_nettype wire
