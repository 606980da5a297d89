`default_nettype none
// Undoes COBS, one clock late. A zero on the line ends a frame; a frame's first byte, and each
// byte that stands for a zero, says how far away the next such byte is.
// The clock after end_o never has valid_o.
module dendra_cobs_decoder (
  input  wire       clk_i,
  input  wire       rst_i,
  input  wire       in_valid_i,
  input  wire [7:0] in_data_i,
  output reg        valid_o,
  output reg  [7:0] data_o,
  output reg        end_o
);
  reg [7:0] distance_q;  // to the next code
  reg       started_q;

  wire delimiter = in_data_i == 0;
  wire code = !started_q || distance_q == 1;

  always @(posedge clk_i) begin
    valid_o <= !rst_i && in_valid_i && !delimiter && started_q;
    end_o   <= !rst_i && in_valid_i && delimiter && started_q;
    data_o  <= code ? 8'd0 : in_data_i;
    if (in_valid_i) begin
      distance_q <= code ? in_data_i : distance_q - 1'b1;
      started_q  <= !delimiter;
    end
    if (rst_i) started_q <= 1'b0;
  end
endmodule
`default_nettype wire
