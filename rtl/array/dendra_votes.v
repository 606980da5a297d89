`default_nettype none
`include "dendra_array_defs.vh"
// Tells the lanes how to turn a fold into a vote; dendra_sum has the table. A step vote's weight
// has no field of its own: it rides in the last pair of the dendrite that ends the vote.
module dendra_votes (
  input  wire       clk_i,
  input  wire       number_i,

  // The low bits of the last cell's pair. That is in the slot before the one that casts the vote.
  input  wire [3:0] s0_centre_i,
  input  wire [3:0] s1_radius_i,
  input  wire [1:0] s3_vote_i,

  output reg        s4_rises_o,
  output reg        s4_falls_o,
  output reg  [7:0] s4_ceiling_o
);
  wire [3:0] s1_centre;
  wire [7:0] weight;

  dendra_delay #(.WIDTH(4), .CLOCKS(1)) centre_delay (
    .clk_i(clk_i), .data_i(s0_centre_i), .data_o(s1_centre));
  dendra_delay #(.WIDTH(8), .CLOCKS(3)) weight_delay (
    .clk_i(clk_i), .data_i({s1_radius_i, s1_centre}), .data_o(weight));

  wire falls = s3_vote_i == `ARRAY_VOTE_SIGNED;
  wire rises = s3_vote_i == `ARRAY_VOTE_MARGIN | falls & ~number_i;

  always @(posedge clk_i) begin
    s4_rises_o   <= rises;
    s4_falls_o   <= falls;
    s4_ceiling_o <= weight & {8{s3_vote_i == `ARRAY_VOTE_STEP}} | {falls, {7{rises}}};
  end
endmodule
`default_nettype wire
