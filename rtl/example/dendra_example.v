`default_nettype none
`include "dendra_model.vh"
// A classifier that needs no host, for the iCEBreaker. Its model is in the bitstream, or with
// DENDRA_IMAGE_ADDRESS at that address of the board's flash.
//
// It reads rows, or a sensor's samples, from a UART, and sends each answer back. The LEDs show the
// last answer. docs/embedding.md and docs/sensors.md describe the bytes.
module dendra_example #(
  parameter IMAGE   = "image.hex",
  parameter CORE_HZ = 36000000,
  parameter BAUD    = `DENDRA_MODEL_FRONT != 0 ? 2000000 : 1000000,
  parameter SMOOTH  = 1  // answers that vote
) (
  input  wire       clk_i,
  input  wire       button_n_i,  // begins a new recording, and clears lost_o

  // One UART, on the USB bridge and on a connector. An idle or open line is high.
  input  wire       uart_rx_i,
  output wire       uart_tx_o,
  input  wire       sensor_rx_i,
  output wire       sensor_tx_o,

  output wire       flash_select_n_o,
  output wire       flash_sck_o,
  output wire       flash_mosi_o,
  input  wire       flash_miso_i,
  output wire [1:0] flash_idle_n_o,  // write protect and hold

  output wire [4:0] class_o,  // the nearest class's number
  output wire       accepted_n_o,
  output wire       rejected_n_o,  // also lit with lost_o
  output wire       lost_o         // some input has been dropped
);
  localparam RAM_WAKE_US = 10;  // an iCE40's block RAM reads zeros for about 3 us after power-up
  localparam SAMPLES = `DENDRA_MODEL_FRONT != 0;

  wire clk, locked, starting, button_n, rx_valid;
  wire [7:0] rx_data;

  dendra_pll_ice40 #(.OUT_HZ(CORE_HZ), .OWN_PAD(1)) pll (
    .clk_i(clk_i), .clk_o(clk), .locked_o(locked));
  dendra_reset #(.CLOCKS(CORE_HZ / 1000000 * RAM_WAKE_US)) reset (
    .clk_i(clk), .locked_i(locked), .rst_o(starting));
  dendra_sync #(.INITIAL(1'b1)) button (.clk_i(clk), .async_i(button_n_i), .sync_o(button_n));
  dendra_uart_rx #(.CLK_HZ(CORE_HZ), .BAUD(BAUD)) receiver (
    .clk_i(clk), .rst_i(starting), .line_i(uart_rx_i && sensor_rx_i),
    .out_valid_o(rx_valid), .out_data_o(rx_data));

  wire value_valid, value_ready, value_last, unfinished, overrun;
  wire [15:0] value;
  wire losing = overrun || (unfinished && SAMPLES);

  // The core keeps its model through a reset, so a reset is the way to drop half a row or sample.
  reg rst_q, lost_q;
  initial {rst_q, lost_q} = 2'b10;

  always @(posedge clk) begin
    rst_q  <= starting || !button_n || unfinished;
    lost_q <= button_n && (lost_q || losing);
  end

  // A pause is 29 ms for rows. For samples it is 7 ms, which those of a slow sensor lie apart.
  dendra_example_input #(
    .VALUES(SAMPLES ? `DENDRA_MODEL_CHANNELS : `DENDRA_MODEL_ROW_VALUES), .SAMPLES(SAMPLES),
    .PAUSE_W(SAMPLES ? 18 : 20)
  ) values (
    .clk_i(clk), .rst_i(rst_q), .byte_valid_i(rx_valid), .byte_data_i(rx_data),
    .value_valid_o(value_valid), .value_ready_i(value_ready), .value_data_o(value),
    .value_last_o(value_last), .unfinished_o(unfinished), .overrun_o(overrun));

  wire image_valid, image_ready, image_last;
  wire [7:0] image_data;

  assign flash_idle_n_o = 2'b11;
`ifdef DENDRA_IMAGE_ADDRESS
  wire unused = IMAGE == "";

  dendra_flash #(.ADDRESS(`DENDRA_IMAGE_ADDRESS), .BYTES(`DENDRA_MODEL_IMAGE_BYTES)) flash (
    .clk_i(clk), .rst_i(rst_q),
    .select_n_o(flash_select_n_o), .sck_o(flash_sck_o), .mosi_o(flash_mosi_o),
    .miso_i(flash_miso_i),
    .m_axis_tvalid(image_valid), .m_axis_tready(image_ready),
    .m_axis_tdata(image_data), .m_axis_tlast(image_last));
`else
  wire unused_done;
  wire unused = flash_miso_i;
  assign {flash_select_n_o, flash_sck_o, flash_mosi_o} = 3'b100;

  dendra_rom #(.FILE(IMAGE), .BYTES(`DENDRA_MODEL_IMAGE_BYTES)) rom (
    .clk_i(clk), .rst_i(rst_q), .done_o(unused_done),
    .m_axis_tvalid(image_valid), .m_axis_tready(image_ready),
    .m_axis_tdata(image_data), .m_axis_tlast(image_last));
`endif

  wire raw_valid, raw_ready, raw_last, answer_valid, answer_ready, answer_last;
  wire [7:0] raw_data, answer_data;

  dendra_core #(
    .ENGINE(`DENDRA_MODEL_ENGINE), .CELLS(`DENDRA_MODEL_CELLS), .LANES(`DENDRA_MODEL_LANES),
    .DEPTH(`DENDRA_MODEL_DEPTH), .FEATURES(`DENDRA_MODEL_FEATURES),
    .CLASSES(`DENDRA_MODEL_CLASSES), .ENCODER(`DENDRA_MODEL_ENCODER),
    .FRONT(`DENDRA_MODEL_FRONT), .PROGRAM(`DENDRA_MODEL_PROGRAM)
  ) core (
    .clk_i(clk), .rst_i(rst_q),
    .s_axis_weights_tvalid(image_valid), .s_axis_weights_tready(image_ready),
    .s_axis_weights_tdata(image_data), .s_axis_weights_tlast(image_last),
    .s_axis_rows_tvalid(value_valid), .s_axis_rows_tready(value_ready),
    .s_axis_rows_tdata(value), .s_axis_rows_tlast(value_last),
    .m_axis_answers_tvalid(raw_valid), .m_axis_answers_tready(raw_ready),
    .m_axis_answers_tdata(raw_data), .m_axis_answers_tlast(raw_last));

  generate
    if (SMOOTH > 1) begin : g_smooth
      dendra_smooth #(.SPAN(SMOOTH)) smooth (
        .clk_i(clk), .rst_i(rst_q),
        .s_axis_tvalid(raw_valid), .s_axis_tready(raw_ready),
        .s_axis_tdata(raw_data), .s_axis_tlast(raw_last),
        .m_axis_tvalid(answer_valid), .m_axis_tready(answer_ready),
        .m_axis_tdata(answer_data), .m_axis_tlast(answer_last));
    end else begin : g_raw
      assign {answer_valid, answer_data, answer_last} = {raw_valid, raw_data, raw_last};
      assign raw_ready = answer_ready;
    end
  endgenerate

  wire tx_valid, tx_ready, accepted, rejected;
  wire [7:0] tx_data;

  dendra_example_output answers (
    .clk_i(clk), .rst_i(rst_q), .lost_i(losing && !rst_q),
    .answer_valid_i(answer_valid), .answer_ready_o(answer_ready), .answer_data_i(answer_data),
    .answer_last_i(answer_last),
    .byte_valid_o(tx_valid), .byte_ready_i(tx_ready), .byte_data_o(tx_data),
    .class_o(class_o), .accepted_o(accepted), .rejected_o(rejected));
  dendra_uart_tx #(.CLK_HZ(CORE_HZ), .BAUD(BAUD)) transmitter (
    .clk_i(clk), .rst_i(starting), .line_o(uart_tx_o),
    .in_valid_i(tx_valid), .in_ready_o(tx_ready), .in_data_i(tx_data));

  assign sensor_tx_o  = uart_tx_o;
  assign accepted_n_o = !accepted;
  assign rejected_n_o = !rejected && !lost_q;
  assign lost_o       = lost_q;
endmodule
`default_nettype wire
