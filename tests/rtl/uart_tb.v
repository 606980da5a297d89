`timescale 1ns / 1ps
// The receiver meets gapless bytes 2% off the rate, glitches and a break. The transmitter must idle
// high from power-up and keep a gapless rate.
module uart_tb;
  parameter CLK_HZ = 33000000, BAUD = 6000000;
  localparam real CLOCK_NS = 1e9 / CLK_HZ, BIT_NS = 1e9 / BAUD;
  localparam BYTES = 256;

  reg clk = 0, rst = 1, rx = 1, tx_valid = 0;
  reg [7:0] tx_data = 0;
  wire rx_valid, tx_ready, tx;
  wire [7:0] rx_data;

  dendra_uart_rx #(.CLK_HZ(CLK_HZ), .BAUD(BAUD)) receiver (
    .clk_i(clk), .rst_i(rst), .line_i(rx), .out_valid_o(rx_valid), .out_data_o(rx_data));
  dendra_uart_tx #(.CLK_HZ(CLK_HZ), .BAUD(BAUD)) transmitter (
    .clk_i(clk), .rst_i(rst), .line_o(tx),
    .in_valid_i(tx_valid), .in_ready_o(tx_ready), .in_data_i(tx_data));

  always #(CLOCK_NS / 2) clk = !clk;

  integer received = 0;
  always @(posedge clk) begin
    if (rx_valid && rx_data !== received[7:0]) $fatal(1, "byte %0d came as %0d", received, rx_data);
    received <= received + rx_valid;
    if (tx_valid && tx_ready) tx_data <= tx_data + 1;
    if (!tx_valid && tx !== 1) $fatal(1, "the idle line is not high");
  end

  task send_all(input real bit_ns);
    integer data, i;
    for (data = 0; data < BYTES; data = data + 1)
      for (i = 0; i < 10; i = i + 1) begin
        rx = {1'b1, data[7:0], 1'b0} >> i;
        #bit_ns;
      end
  endtask

  task pull_low(input real bits);
    begin
      rx = 0;
      #(bits * BIT_NS) rx = 1;
      #(2.37 * BIT_NS);
    end
  endtask

  task expect_all;
    integer data;
    reg [8:0] got;
    real began, bits;
    for (data = 0; data < BYTES; data = data + 1) begin
      @(negedge tx) if (data == 0) began = $realtime;
      bits = ($realtime - began) / BIT_NS;
      if (bits < 9.98 * data - 0.3 || bits > 10.02 * data + 0.3) $fatal(1, "byte %0d is off time", data);
      #(BIT_NS / 2);
      repeat (9) #BIT_NS got = {tx, got[8:1]};
      if (got !== {1'b1, data[7:0]}) $fatal(1, "byte %0d went as %0d", data, got[7:0]);
    end
  endtask

  initial begin
    repeat (4) @(negedge clk);
    rst = 0;
    repeat (20) pull_low(0.2);
    pull_low(25);
    send_all(BIT_NS * 0.98);
    send_all(BIT_NS * 1.02);
    #BIT_NS if (received != 2 * BYTES) $fatal(1, "%0d bytes came", received);
    @(negedge clk) tx_valid = 1;
    expect_all;
    $display("PASSED");
    $finish;
  end

  initial #(BIT_NS * BYTES * 40) $fatal(1, "stuck");
endmodule
