`default_nettype none
// Clocks the SoC and prints what its UART sends, up to a full stop.
module soc_tb #(
  parameter CLOCKS_A_BIT = 4
);
  reg clk = 1'b0;
  reg [7:0] character;
  wire tx;

  always #20 clk = !clk;
  soc soc (.clk(clk), .serial_rx(1'b1), .serial_tx(tx));

  initial
    forever begin
      @(negedge tx) repeat (CLOCKS_A_BIT / 2) @(negedge clk);
      repeat (8) begin
        repeat (CLOCKS_A_BIT) @(negedge clk);
        character = {tx, character[7:1]};
      end
      repeat (CLOCKS_A_BIT) @(negedge clk);
      $write("%c", character);
      if (character == ".") begin
        $write("\n");
        $finish;
      end
    end
endmodule
`default_nettype wire
