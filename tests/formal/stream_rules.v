`default_nettype none
// The handshake: once offered, a word stays as it is until it is taken.
module stream_rules #(
  parameter WIDTH = 8
) (
  input wire             clk_i,
  input wire             rst_i,
  input wire             valid_i,
  input wire             ready_i,
  input wire [WIDTH-1:0] data_i
);
  reg stalled_q = 1'b0;
  reg [WIDTH-1:0] data_q;

  always @(posedge clk_i) begin
    stalled_q <= valid_i && !ready_i && !rst_i;
    data_q    <= data_i;
  end

  always @* if (stalled_q) assert (valid_i && data_i == data_q);
endmodule
`default_nettype wire
