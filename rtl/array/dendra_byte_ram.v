`default_nettype none
// A memory that is written a byte at a time and read a word at a time, one clock after the address.
// A word that is being written reads as anything.
module dendra_byte_ram #(
  parameter WIDTH       = 16,
  parameter ADDRESS_W   = 8,
  parameter SINGLE_PORT = 0   // both addresses are one signal, and Yosys is to use the UP5K's SPRAM
) (
  input  wire                   clk_i,
  input  wire [(WIDTH+7)/8-1:0] write_i,  // a bit for each byte
  input  wire [ADDRESS_W-1:0]   write_address_i,
  input  wire [7:0]             write_data_i,
  input  wire [ADDRESS_W-1:0]   read_address_i,
  output wire [WIDTH-1:0]       read_data_o
);
  localparam BYTES = (WIDTH + 7) / 8;

  (* no_rw_check, ram_style = SINGLE_PORT ? "huge" : "auto" *)
  reg [8*BYTES-1:0] words[0:(1<<ADDRESS_W)-1];
  reg [WIDTH-1:0] read_q;

  integer n;
  always @(posedge clk_i) begin
    for (n = 0; n < BYTES; n = n + 1)
      if (write_i[n]) words[write_address_i][8*n+:8] <= write_data_i;
    if (SINGLE_PORT == 0 || write_i == 0) read_q <= words[read_address_i][WIDTH-1:0];
  end
  assign read_data_o = read_q;
endmodule
`default_nettype wire
