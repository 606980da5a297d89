`default_nettype none
`include "dendra_model.vh"
// A model in logic on a board, behind a UART.
//
// It reads the bits of a row as bytes, the lowest first, and sends back the answer's four bytes.
// A pause of a thirtieth of a second or so drops an unfinished row.
module dendra_logic_example #(
  parameter CORE_HZ = 36000000,
  parameter BAUD    = 1000000,
  parameter ECP5    = 0,  // these two are those of dendra_clocks
  parameter PLL_PAD = 0
) (
  input  wire clk_i,
  input  wire uart_rx_i,
  output wire uart_tx_o
);
  localparam ROW_BITS = `DENDRA_MODEL_ROW_BITS, BYTES = (ROW_BITS + 7) / 8, LAST_BYTE = BYTES - 1;
  localparam BYTE_W = $clog2(BYTES + 1), PAUSE_W = $clog2(CORE_HZ / 40);

  wire clk, unused_link_clk, locked, rst, rx_valid;
  wire [7:0] rx_data;

  dendra_clocks #(.CORE_HZ(CORE_HZ), .LINK_DIVISOR(1), .ECP5(ECP5), .PLL_PAD(PLL_PAD)) clocks (
    .clk_i(clk_i), .core_clk_o(clk), .link_clk_o(unused_link_clk), .locked_o(locked));
  dendra_reset reset (.clk_i(clk), .locked_i(locked), .rst_o(rst));
  dendra_uart_rx #(.CLK_HZ(CORE_HZ), .BAUD(BAUD)) receiver (
    .clk_i(clk), .rst_i(rst), .line_i(uart_rx_i), .out_valid_o(rx_valid), .out_data_o(rx_data));

  reg [PAUSE_W:0] pause_q = 0;
  reg [BYTE_W-1:0] byte_q = 0;
  reg [8*BYTES-1:0] row_q;
  reg row_valid_q = 1'b0;
  wire [8*BYTES+7:0] shifted = {rx_data, row_q};
  wire unused_oldest = &shifted[7:0];
  wire row_ends = byte_q == LAST_BYTE[BYTE_W-1:0];

  always @(posedge clk) begin
    pause_q <= rx_valid || pause_q[PAUSE_W] ? 0 : pause_q + 1'b1;
    if (pause_q[PAUSE_W]) byte_q <= 0;
    if (rx_valid) begin
      row_q  <= shifted[8*BYTES+7:8];
      byte_q <= row_ends ? 0 : byte_q + 1'b1;
    end
    row_valid_q <= rx_valid && row_ends;
  end

  wire answer_valid, tx_ready;
  wire [31:0] answer;

  dendra_model model (
    .clk_i(clk), .rst_i(rst), .valid_i(row_valid_q), .row_i(row_q[ROW_BITS-1:0]),
    .valid_o(answer_valid), .answer_o(answer));

  reg [31:0] answer_q;
  reg [3:0] unsent_q = 0;  // a bit for each of its bytes

  always @(posedge clk)
    if (answer_valid) {unsent_q, answer_q} <= {4'b1111, answer};
    else if (tx_ready) {unsent_q, answer_q} <= {unsent_q >> 1, answer_q >> 8};

  dendra_uart_tx #(.CLK_HZ(CORE_HZ), .BAUD(BAUD)) transmitter (
    .clk_i(clk), .rst_i(rst), .line_o(uart_tx_o),
    .in_valid_i(unsent_q[0]), .in_ready_o(tx_ready), .in_data_i(answer_q[7:0]));
endmodule
`default_nettype wire
