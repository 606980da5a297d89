`default_nettype none
// What a simulator plug-in runs: the system, sized for a line of a byte a clock, and two probes at
// the engine's ports for counting its cycles.
module dendra_sim #(
  parameter ENGINE      = 0,
  parameter CELLS       = 8,
  parameter LANES       = 4,
  parameter DEPTH       = 512,
  parameter FEATURES    = 128,
  parameter CLASSES     = 128,
  parameter BUFFER_BITS = 12
) (
  input  wire       link_clk_i,
  input  wire       rst_i,
  input  wire       core_clk_i,
  input  wire       rx_valid_i,
  input  wire [7:0] rx_data_i,
  output wire       tx_valid_o,
  input  wire       tx_ready_i,
  output wire [7:0] tx_data_o,
  output reg        row_byte_o,   // on the core's last clock, a byte of a row went in
  output reg        answer_end_o  // and an answer's last byte came out
);
  wire [4:0] unused_status;
  wire       row_byte, answer_end;

  dendra_system #(
    .ENGINE(ENGINE), .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES),
    .CLASSES(CLASSES), .BUFFER_BITS(BUFFER_BITS), .CROSSING_BITS(4),
    .LINGER(64)
  ) system (
    .link_clk_i(link_clk_i), .rst_i(rst_i), .core_clk_i(core_clk_i),
    .rx_valid_i(rx_valid_i), .rx_data_i(rx_data_i),
    .tx_valid_o(tx_valid_o), .tx_ready_i(tx_ready_i), .tx_data_o(tx_data_o),
    .connected_o(unused_status[0]), .loaded_o(unused_status[1]), .busy_o(unused_status[2]),
    .fault_o(unused_status[3]), .idle_o(unused_status[4]),
    .row_byte_o(row_byte), .answer_end_o(answer_end));

  always @(posedge core_clk_i) {row_byte_o, answer_end_o} <= {row_byte, answer_end};
endmodule
`default_nettype wire
