`default_nettype none
// Makes 16-bit values of a UART's bytes, the low one first. VALUES of them are a row or a sample.
// A UART cannot wait, so when the core does not take a value in time, that value ends the row or
// the recording, and the rest are skipped up to the start of a later row or sample.
module dendra_example_input #(
  parameter VALUES  = 1,
  parameter SAMPLES = 0,
  parameter PAUSE_W = 20  // 2^PAUSE_W clocks without a byte drop an unfinished row or sample
) (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        byte_valid_i,
  input  wire [ 7:0] byte_data_i,

  output wire        value_valid_o,
  input  wire        value_ready_i,
  output wire [15:0] value_data_o,
  output wire        value_last_o,

  output wire        unfinished_o,  // until the next reset
  output wire        overrun_o      // for one clock
);
  localparam BYTE_W = $clog2(2 * VALUES), LAST_BYTE = 2 * VALUES - 1;

  reg [PAUSE_W:0] pause_q;
  reg [BYTE_W-1:0] byte_q;
  reg [7:0] low_q;
  reg [15:0] value_q;
  reg valid_q, last_q, skipping_q, overrun_q;
  initial {pause_q, byte_q, valid_q, skipping_q, overrun_q} = 0;

  wire whole   = byte_q == LAST_BYTE[BYTE_W-1:0];
  wire arrives = byte_valid_i && byte_q[0] && !skipping_q;
  wire overrun = arrives && valid_q && !value_ready_i;

  always @(posedge clk_i) begin
    if (byte_valid_i || byte_q == 0) pause_q <= 0;
    else if (!unfinished_o) pause_q <= pause_q + 1'b1;
    if (byte_valid_i) begin
      low_q  <= byte_data_i;
      byte_q <= whole ? 0 : byte_q + 1'b1;
      if (whole && !valid_q) skipping_q <= 1'b0;
    end
    if (value_ready_i) valid_q <= 1'b0;
    if (overrun) {last_q, skipping_q} <= 2'b11;
    else if (arrives) {valid_q, last_q} <= {1'b1, whole && SAMPLES == 0};
    if (arrives && !overrun) value_q <= {byte_data_i, low_q};
    overrun_q <= overrun;
    if (rst_i) {pause_q, byte_q, valid_q, skipping_q} <= 0;
  end

  assign value_valid_o = valid_q;
  assign value_data_o  = value_q;
  assign value_last_o  = last_q;
  assign unfinished_o  = pause_q[PAUSE_W];
  assign overrun_o     = overrun_q;
endmodule
`default_nettype wire
