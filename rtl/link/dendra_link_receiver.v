`default_nettype none
`include "dendra_link.vh"
// Takes requests apart, a byte a clock. The header's fields hold from the first byte of the body
// to good_o. The body is the payload and the CRC: only the delimiter tells where they part.
module dendra_link_receiver (
  input  wire                        clk_i,
  input  wire                        rst_i,
  input  wire                        rx_valid_i,
  input  wire [7:0]                  rx_data_i,

  output reg                         restart_o,
  output reg  [`LINK_ROUND_BITS-1:0] round_o,
  output reg  [15:0]                 limit_o,
  output reg  [15:0]                 cursor_o,  // the stream position of the next byte of the body

  output wire                        header_o,  // the header's last byte; cursor_o is its position
  output wire                        body_o,
  output wire [7:0]                  data_o,
  output reg                         good_o,    // the frame has ended, and its CRC holds
  output reg                         damaged_o  // the last frame's did not
);
  localparam [31:0] RESIDUE = 32'hDEBB20E3;  // the state after any message and its own CRC
  localparam SHORTEST = `LINK_HEADER_SIZE + `LINK_CRC_SIZE;

  wire valid, frame_end;
  dendra_cobs_decoder decoder (
    .clk_i(clk_i), .rst_i(rst_i), .in_valid_i(rx_valid_i), .in_data_i(rx_data_i),
    .valid_o(valid), .data_o(data_o), .end_o(frame_end));

  wire [31:0] crc;
  dendra_crc32 checker_crc (
    .clk_i(clk_i), .clear_i(rst_i || frame_end), .valid_i(valid), .data_i(data_o), .state_o(crc));

  reg [SHORTEST-1:0] seen_q;  // bit n: the frame's byte n has passed
  wire intact = seen_q[SHORTEST-1] && crc == RESIDUE;

  assign body_o   = valid && seen_q[`LINK_HEADER_SIZE-1];
  assign header_o = valid && seen_q[`LINK_HEADER_SIZE-2] && !seen_q[`LINK_HEADER_SIZE-1];

  always @(posedge clk_i) begin
    if (rst_i || frame_end) seen_q <= 0;
    else if (valid) seen_q <= {seen_q[SHORTEST-2:0], 1'b1};

    // Each field follows the line until its own bytes have passed.
    if (valid && !seen_q[0]) begin
      restart_o <= data_o[`LINK_CONTROL_RESTART];
      round_o   <= data_o[`LINK_ROUND_BITS-1:0];
    end
    if (valid && !seen_q[2]) cursor_o <= {data_o, cursor_o[15:8]};
    else if (body_o) cursor_o <= cursor_o + 1'b1;
    if (valid && !seen_q[4]) limit_o <= {data_o, limit_o[15:8]};

    good_o <= !rst_i && frame_end && intact;
    if (rst_i || frame_end) damaged_o <= !rst_i && !intact;
  end
endmodule
`default_nettype wire
