`default_nettype none
// Receives 8N1 bytes, with no gap needed between them. It drops a byte that has no stop bit.
module dendra_uart_rx #(
  parameter CLK_HZ = 48000000,
  parameter BAUD   = 6000000
) (
  input  wire       clk_i,
  input  wire       rst_i,
  input  wire       line_i,       // straight from the pin
  output wire       out_valid_o,  // for one clock
  output wire [7:0] out_data_o
);
  localparam [3:0] START_BIT = 0, STOP_BIT = 9;

  reg busy_q, line_q, out_valid_q;
  reg [3:0] bit_q;
  reg [7:0] shift_q;
  initial {busy_q, out_valid_q} = 0;
  initial line_q = 1'b1;
  initial bit_q = START_BIT;
  wire line, tick;

  dendra_sync #(.INITIAL(1'b1)) line_sync (.clk_i(clk_i), .async_i(line_i), .sync_o(line));
  dendra_baud #(.CLK_HZ(CLK_HZ), .BAUD(BAUD)) baud (.clk_i(clk_i), .hold_i(!busy_q), .tick_o(tick));

  wire mid_bit = busy_q && tick;
  wire glitch = mid_bit && bit_q == START_BIT && line;
  wire whole = mid_bit && bit_q == STOP_BIT;

  always @(posedge clk_i) begin
    line_q <= line;
    busy_q <= !rst_i && (busy_q ? !glitch && !whole : line_q && !line);
    if (!busy_q) bit_q <= START_BIT;
    else if (tick) bit_q <= bit_q + 4'd1;
    if (mid_bit && !whole) shift_q <= {line, shift_q[7:1]};
    out_valid_q <= whole && line;
  end

  assign out_valid_o = out_valid_q;
  assign out_data_o  = shift_q;
endmodule
`default_nettype wire
