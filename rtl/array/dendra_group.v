`default_nettype none
`include "dendra_control.vh"
// Some neighbouring lanes, their rows, and their own copy of all that is broadcast.
// Synthesis keeps it whole, so that it is mapped once and the copies are not merged.
// The floorplans of scripts/placer find the lanes' parts by their instance names.
(* keep_hierarchy *)
module dendra_group #(
  parameter CELLS       = 8,
  parameter LANES       = 8,
  parameter ADDRESS_W   = 8,
  parameter CLASS_W     = 8,
  parameter TOTAL_W     = 16,
  parameter LEAN        = 0,
  parameter WRITE_DELAY = 0,
  parameter CODE_DELAY  = 3   // from feature_i to the cells; the memory takes one of the clocks
) (
  input  wire                       clk_i,

  input  wire [LANES-1:0]           write_i,
  input  wire [ADDRESS_W-1:0]       write_address_i,
  input  wire [7:0]                 write_code_i,
  input  wire [ADDRESS_W-1:0]       feature_i,

  // As a lane's, but a clock earlier.
  input  wire [8*CELLS-1:0]         s0_centres_i,
  input  wire [10*CELLS-1:0]        s1_radii_i,
  input  wire [`CONTROL_BITS-1:0]   control_i,
  input  wire [CLASS_W-1:0]         s8_class_i,

  input  wire [CLASS_W+TOTAL_W-1:0] neighbour_i,
  output wire [CLASS_W+TOTAL_W-1:0] result_o
);
  localparam FEATURE_DELAY = CODE_DELAY > 1 ? 1 : 0;

  wire [LANES-1:0]     write;
  wire [ADDRESS_W-1:0] write_address, feature;
  wire [7:0]           write_code;
  wire [8*LANES-1:0]   stored_codes, s0_codes;

  dendra_delay #(.WIDTH(LANES + ADDRESS_W + 8), .CLOCKS(WRITE_DELAY)) write_delay (
    .clk_i (clk_i),
    .data_i({write_i, write_address_i, write_code_i}),
    .data_o({write, write_address, write_code})
  );
  dendra_delay #(.WIDTH(ADDRESS_W), .CLOCKS(FEATURE_DELAY)) feature_delay (
    .clk_i(clk_i), .data_i(feature_i), .data_o(feature));
  dendra_byte_ram #(.WIDTH(8 * LANES), .ADDRESS_W(ADDRESS_W)) rows (
    .clk_i          (clk_i),
    .write_i        (write),
    .write_address_i(write_address),
    .write_data_i   (write_code),
    .read_address_i (feature),
    .read_data_o    (stored_codes)
  );
  dendra_delay #(.WIDTH(8 * LANES), .CLOCKS(CODE_DELAY - FEATURE_DELAY - 1)) code_delay (
    .clk_i(clk_i), .data_i(stored_codes), .data_o(s0_codes));

  reg [8*CELLS-1:0]       centres_q;
  reg [10*CELLS-1:0]      radii_q;
  reg [`CONTROL_BITS-1:0] control_q;
  reg [CLASS_W-1:0]       class_q;

  always @(posedge clk_i) begin
    centres_q <= s0_centres_i;
    radii_q   <= s1_radii_i;
    control_q <= control_i;
    class_q   <= s8_class_i;
  end

  wire [CLASS_W+TOTAL_W-1:0] results[0:LANES];
  assign results[LANES] = neighbour_i;
  assign result_o = results[0];

  genvar n;
  generate
    for (n = 0; n < LANES; n = n + 1) begin : lanes
      dendra_lane #(.CELLS(CELLS), .CLASS_W(CLASS_W), .TOTAL_W(TOTAL_W), .LEAN(LEAN)) lane (
        .clk_i       (clk_i),
        .s0_code_i   (s0_codes[8*n+:8]),
        .s0_centres_i(centres_q),
        .s1_radii_i  (radii_q),
        .control_i   (control_q),
        .s8_class_i  (class_q),
        .neighbour_i (results[n+1]),
        .result_o    (results[n])
      );
    end
  endgenerate
endmodule
`default_nettype wire
