`default_nettype none
// Takes a field from its word, and shows it for the four clocks from a later stage on.
module dendra_tree_hold #(
  parameter WIDTH = 16,
  parameter FROM  = 0,  // the stage at which field_i is right
  parameter TO    = 1
) (
  input  wire             clk_i,
  input  wire [1:0]       phase_i,  // the stage of a step's first row, modulo 4
  input  wire [WIDTH-1:0] field_i,
  output wire [WIDTH-1:0] field_o
);
  // The first register takes the field at once, and each further one adds up to four clocks.
  localparam REGISTERS = 1 + (TO - FROM + 2) / 4;

  wire [WIDTH*(REGISTERS+1)-1:0] chain;
  assign chain[0+:WIDTH] = field_i;
  assign field_o = chain[WIDTH*REGISTERS+:WIDTH];

  genvar r;
  generate
    for (r = 0; r < REGISTERS; r = r + 1) begin : g_register
      localparam STAGE = r == REGISTERS - 1 ? TO - 1 : FROM + 4 * r;
      reg [WIDTH-1:0] field_q;
      always @(posedge clk_i) if (phase_i == STAGE[1:0]) field_q <= chain[WIDTH*r+:WIDTH];
      assign chain[WIDTH*(r+1)+:WIDTH] = field_q;
    end
  endgenerate
endmodule
`default_nettype wire
