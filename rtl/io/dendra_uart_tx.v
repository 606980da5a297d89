`default_nettype none
// Sends 8N1 bytes, with no gap between them. The line is high from power-up.
module dendra_uart_tx #(
  parameter CLK_HZ = 48000000,
  parameter BAUD   = 6000000
) (
  input  wire       clk_i,
  input  wire       rst_i,
  input  wire       in_valid_i,
  output wire       in_ready_o,
  input  wire [7:0] in_data_i,
  output wire       line_o
);
  // The bits still to send, lowest first. The highest 1 is the stop bit, so no counter is needed.
  reg [9:0] frame_q;
  reg line_q, empty_q;
  initial frame_q = 0;
  initial {line_q, empty_q} = 2'b11;
  wire tick;

  dendra_baud #(.CLK_HZ(CLK_HZ), .BAUD(BAUD)) baud (.clk_i(clk_i), .hold_i(1'b0), .tick_o(tick));

  always @(posedge clk_i) begin
    if (empty_q) begin
      frame_q <= {1'b1, in_data_i, 1'b0};
      empty_q <= !in_valid_i;
    end else if (tick) begin
      {frame_q, line_q} <= {1'b0, frame_q};
      empty_q           <= frame_q[9:1] == 0;
    end
    if (rst_i) begin
      empty_q <= 1'b1;
      line_q  <= 1'b1;
    end
  end

  assign in_ready_o = empty_q;
  assign line_o     = line_q;
endmodule
`default_nettype wire
