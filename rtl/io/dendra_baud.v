`default_nettype none
// Ticks once a bit, BAUD times a second on average; CLK_HZ need not be a multiple of BAUD.
// After hold_i falls, the first tick comes half a bit later; ticks during it mean nothing.
module dendra_baud #(
  parameter CLK_HZ = 48000000,
  parameter BAUD   = 6000000
) (
  input  wire clk_i,
  input  wire hold_i,
  output wire tick_o
);
  // Nine bits more than the divisor has keep the rate within 0.1%.
  localparam PHASE_W = $clog2(CLK_HZ / BAUD + 1) + 9;
  localparam [63:0] STEP = ((64'd1 << PHASE_W) * BAUD + 64'd1 * CLK_HZ / 2) / (64'd1 * CLK_HZ);
  // Two steps ahead: the carry takes a clock, and seeing an edge and reaching a tick each come half
  // a clock late on average.
  localparam [63:0] HALF = (64'd1 << (PHASE_W - 1)) + 2 * STEP;

  generate
    if (CLK_HZ < 4 * BAUD) begin : g_refuse
      a_UART_needs_four_clocks_a_bit refuse ();
    end
  endgenerate

  reg [PHASE_W:0] phase_q;  // its top bit is the last step's carry
  initial phase_q = 0;

  always @(posedge clk_i)
    phase_q <= hold_i ? HALF[PHASE_W:0] : {1'b0, phase_q[PHASE_W-1:0]} + STEP[PHASE_W:0];

  assign tick_o = phase_q[PHASE_W];
endmodule
`default_nettype wire
