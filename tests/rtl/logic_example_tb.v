`timescale 1ns / 1ps
// The example for logic through its pins, with the typed model of tests/cli/test_export_logic.py.
module logic_example_tb;
  localparam CLOCK_NS = 100, BIT_NS = 1000;

  reg clk = 0, rx = 1;
  wire tx;

  dendra_logic_example #(.CORE_HZ(10000000)) example (.clk_i(clk), .uart_rx_i(rx), .uart_tx_o(tx));

  always #(CLOCK_NS / 2) clk = !clk;

  task send(input [31:0] data, input integer bytes);
    integer i;
    for (i = 0; i < 10 * bytes; i = i + 1) begin
      rx = {1'b1, data[i/10*8+:8], 1'b0} >> i % 10;
      #BIT_NS;
    end
  endtask

  task check(input [8:0] heat, input [8:0] hertz, input [31:0] wanted);
    reg [31:0] got;
    begin
      fork
        send({hertz, heat, 9'd0}, 4);
        repeat (4) begin
          @(negedge tx) #(BIT_NS / 2);
          repeat (8) #BIT_NS got = {tx, got[31:1]};
          #BIT_NS;
        end
      join
      if (got !== wanted) $fatal(1, "got %h, not %h", got, wanted);
    end
  endtask

  initial begin
    #(CLOCK_NS * 100);
    check(90, 50, 32'h80000200);
    check(70, 70, 32'h7fffff00);

    // Two stray bytes, and then all but the last 100 clocks of the pause that drops them.
    send(32'h5a5a, 2);
    @(negedge clk) example.pause_q = (1 << example.PAUSE_W) - 100;
    #(CLOCK_NS * 200);
    check(20, 70, 32'h80000101);
    $display("PASSED");
    $finish;
  end

  initial #1_000_000 $fatal(1, "no answer");
endmodule

// In place of the PLL.
module dendra_clocks #(parameter CORE_HZ = 0, LINK_DIVISOR = 1, ECP5 = 0, PLL_PAD = 0) (
  input  wire clk_i,
  output wire core_clk_o, link_clk_o, locked_o
);
  assign {core_clk_o, link_clk_o, locked_o} = {clk_i, clk_i, 1'b1};
endmodule
