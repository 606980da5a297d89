`default_nettype none
// Carries the link's two streams between its clock and the core's, and resets the core on request.
module dendra_link_crossing #(
  parameter DEPTH = 4  // words in each queue
) (
  input  wire       link_clk_i,
  input  wire       restart_i,
  output wire       flush_o,  // from the next clock until the core and both queues have been reset
  input  wire       link_in_valid_i,
  output wire       link_in_ready_o,
  input  wire [9:0] link_in_data_i,
  output wire       link_out_valid_o,
  input  wire       link_out_ready_i,
  output wire [7:0] link_out_data_o,

  input  wire       core_clk_i,
  output wire       core_rst_o,
  output wire       core_out_valid_o,
  input  wire       core_out_ready_i,
  output wire [9:0] core_out_data_o,
  input  wire       core_in_valid_i,
  output wire       core_in_ready_o,
  input  wire [7:0] core_in_data_i
);
  // A four-phase handshake. The queues' link sides are reset only once the core is known to be:
  // otherwise it could take their stale words for weights.
  reg wanted_q, request_q, granted_q, flush_q, core_rst_q;
  initial {wanted_q, granted_q} = 0;
  initial {request_q, flush_q, core_rst_q} = 3'b111;
  wire request_seen, grant;

  dendra_sync #(.INITIAL(1)) request_sync (
    .clk_i(core_clk_i), .async_i(request_q), .sync_o(request_seen));
  dendra_sync grant_sync (.clk_i(link_clk_i), .async_i(core_rst_q), .sync_o(grant));

  always @(posedge core_clk_i) core_rst_q <= request_seen;

  always @(posedge link_clk_i) begin
    granted_q <= grant;
    request_q <= !granted_q && (request_q || wanted_q);
    wanted_q  <= restart_i || (wanted_q && granted_q);
    flush_q   <= restart_i || wanted_q || request_q || granted_q;
  end

  assign flush_o    = flush_q;
  assign core_rst_o = core_rst_q;

  dendra_dual_clock_fifo #(.WIDTH(10), .DEPTH(DEPTH)) to_core (
    .in_clk_i(link_clk_i), .in_rst_i(grant),
    .in_valid_i(link_in_valid_i), .in_ready_o(link_in_ready_o), .in_data_i(link_in_data_i),
    .out_clk_i(core_clk_i), .out_rst_i(core_rst_q),
    .out_valid_o(core_out_valid_o), .out_ready_i(core_out_ready_i), .out_data_o(core_out_data_o));

  dendra_dual_clock_fifo #(.WIDTH(8), .DEPTH(DEPTH)) from_core (
    .in_clk_i(core_clk_i), .in_rst_i(core_rst_q),
    .in_valid_i(core_in_valid_i), .in_ready_o(core_in_ready_o), .in_data_i(core_in_data_i),
    .out_clk_i(link_clk_i), .out_rst_i(grant),
    .out_valid_o(link_out_valid_o), .out_ready_i(link_out_ready_i), .out_data_o(link_out_data_o));
endmodule
`default_nettype wire
