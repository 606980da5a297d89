`timescale 1ns / 1ps
// The example with a model of recordings, from power-up, through its pins alone. It plays the steps
// of steps.txt, each a kind and a number, and prints every byte that comes back. The flash holds
// the bytes of flash.bin, and is asleep at first, as it is after the FPGA has been configured.
module node_tb;
  parameter SMOOTH = 1;
  localparam real CLOCK_NS = 1000.0 / 36, BIT_NS = 500, WAKE_NS = 3000;
  localparam BYTE = 0, WAIT_US = 1, PRESS = 2, SHOW = 3;

  reg clk = 0, rx = 1, button_n = 1, miso = 0;
  wire tx, select_n, sck, mosi, accepted_n, rejected_n, lost;
  wire [4:0] class_leds;

  dendra_example #(.SMOOTH(SMOOTH)) node (
    .clk_i(clk), .button_n_i(button_n), .uart_rx_i(1'b1), .uart_tx_o(), .sensor_rx_i(rx),
    .sensor_tx_o(tx), .flash_select_n_o(select_n), .flash_sck_o(sck), .flash_mosi_o(mosi),
    .flash_miso_i(miso), .flash_idle_n_o(), .class_o(class_leds), .accepted_n_o(accepted_n),
    .rejected_n_o(rejected_n), .lost_o(lost));

  always #(CLOCK_NS / 2) clk = !clk;

  // ---- The flash ----

  reg [7:0] flash[0:(1<<18)-1];
  reg [31:0] command = 0;
  integer bits = 0;
  realtime awake_from = 1e18;

  always @(posedge sck or posedge select_n)
    if (select_n) begin
      if (bits == 8 && command[7:0] == 8'hab) awake_from <= $realtime + WAKE_NS;
      bits <= 0;
    end else begin
      if (bits == 0 && !mosi && $realtime < awake_from) $fatal(1, "the flash is asleep");
      if (bits < 32) command <= {command[30:0], mosi};
      bits <= bits + 1;
    end

  always @(negedge sck)
    if (bits >= 32 && command[31:24] == 8'h03) miso <= flash[command[23:0]+(bits-32)/8][7-bits%8];

  // ---- The UART ----

  reg [8:0] received;

  always begin
    @(negedge tx) #(BIT_NS / 2);
    repeat (9) #BIT_NS received = {tx, received[8:1]};
    if (!received[8]) $fatal(1, "no stop bit");
    $display("byte %0d", received[7:0]);
  end

  integer file, kind, number, i;

  initial begin
    file = $fopen("flash.bin", "rb");
    if ($fread(flash, file) == 0) $fatal(1, "no flash.bin");
    file = $fopen("steps.txt", "r");
    while ($fscanf(file, "%d %d", kind, number) == 2)
      case (kind)
        BYTE:
        for (i = 0; i < 10; i = i + 1) begin
          rx = {1'b1, number[7:0], 1'b0} >> i;
          #BIT_NS;
        end
        WAIT_US: repeat (number) #1000;
        PRESS: begin
          button_n = 0;
          #1000 button_n = 1;
          #1000;
        end
        SHOW: $display("pins %0d %0d %0d %0d", class_leds, !accepted_n, !rejected_n, lost);
      endcase
    $finish;
  end
endmodule
