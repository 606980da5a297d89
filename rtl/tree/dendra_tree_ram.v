`default_nettype none
// A memory with a port for each way. A read takes two clocks, and is undefined at the address that
// is being written.
module dendra_tree_ram #(
  parameter WIDTH = 16,
  parameter DEPTH = 256
) (
  input  wire                     clk_i,
  input  wire                     write_i,
  input  wire [$clog2(DEPTH)-1:0] write_address_i,
  input  wire [WIDTH-1:0]         write_data_i,
  input  wire [$clog2(DEPTH)-1:0] read_address_i,
  output reg  [WIDTH-1:0]         read_data_o
);
  (* no_rw_check *) reg [WIDTH-1:0] memory[0:DEPTH-1];
  reg [WIDTH-1:0] read_q;

  always @(posedge clk_i) begin
    if (write_i) memory[write_address_i] <= write_data_i;
    read_q      <= memory[read_address_i];
    read_data_o <= read_q;
  end
endmodule
`default_nettype wire
