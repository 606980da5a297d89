`timescale 1ns / 1ps
`include "dendra_model.vh"
// The example from power-up, through its pins alone: exported rows in, answers and LEDs out.
// It runs in the folder of the export.
module example_tb;
  localparam real CLOCK_NS = 1000.0 / 36, BIT_NS = 1000;
  localparam VALUES = `DENDRA_MODEL_ROW_VALUES, BYTES = `DENDRA_MODEL_ANSWER_BYTES;
  localparam ROWS = `DENDRA_MODEL_TEST_ROWS;

  reg clk = 0, rx = 1;
  wire tx, accepted_n, rejected_n;
  wire [4:0] class_leds;

  dendra_example example (
    .clk_i(clk), .button_n_i(1'b1), .uart_rx_i(rx), .uart_tx_o(tx), .sensor_rx_i(1'b1),
    .flash_miso_i(1'b0),
    .class_o(class_leds), .accepted_n_o(accepted_n), .rejected_n_o(rejected_n));

  always #(CLOCK_NS / 2) clk = !clk;

  reg [15:0] rows[0:ROWS*VALUES-1];
  reg [7:0] answers[0:ROWS*BYTES-1];

  task send(input [7:0] data);
    integer i;
    for (i = 0; i < 10; i = i + 1) begin
      rx = {1'b1, data, 1'b0} >> i;
      #BIT_NS;
    end
  endtask

  task expect_byte(input [7:0] wanted);
    reg [8:0] got;
    begin
      @(negedge tx) #(BIT_NS / 2);
      repeat (9) #BIT_NS got = {tx, got[8:1]};
      if (got !== {1'b1, wanted}) $fatal(1, "got %h, not %h", got[7:0], wanted);
    end
  endtask

  integer accepted_rows = 0, rejected_rows = 0;

  task check_row(input integer row);
    integer i, j;
    reg accepted;
    begin
      fork
        for (i = 0; i < 2 * VALUES; i = i + 1) send(rows[row*VALUES+i/2] >> i % 2 * 8);
        for (j = 0; j < BYTES; j = j + 1) expect_byte(answers[row*BYTES+j]);
      join
      accepted = answers[(row+1)*BYTES-1][7];
      if ({class_leds, accepted_n, rejected_n} !== {answers[row*BYTES][4:0], !accepted, accepted})
        $fatal(1, "row %0d: the LEDs show %b %b %b", row, class_leds, accepted_n, rejected_n);
      accepted_rows = accepted_rows + accepted;
      rejected_rows = rejected_rows + !accepted;
    end
  endtask

  initial begin
    $readmemh("rows.hex", rows);
    $readmemh("answers.hex", answers);
    #(CLOCK_NS * (`DENDRA_MODEL_IMAGE_BYTES + 100));
    if ({tx, accepted_n, rejected_n} !== 3'b111) $fatal(1, "not idle after power-up");
    check_row(ROWS / 2);
    check_row(ROWS - 1);

    // Three stray bytes, and then all but the last 100 clocks of the pause that drops them.
    repeat (3) send(8'h5a);
    @(negedge clk) example.values.pause_q = (1 << example.values.PAUSE_W) - 100;
    #(CLOCK_NS * 200);
    check_row(ROWS / 4);

    if (accepted_rows == 0 || rejected_rows == 0) $fatal(1, "the rows were all of one kind");
    $display("PASSED");
    $finish;
  end

  initial #10_000_000 $fatal(1, "no answer");
endmodule
