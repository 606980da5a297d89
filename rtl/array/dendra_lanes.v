`default_nettype none
`include "dendra_control.vh"
// All the lanes, in groups, behind the registers that carry the broadcast across the chip.
module dendra_lanes #(
  parameter CELLS       = 8,
  parameter LANES       = 16,
  parameter GROUP_LANES = 8,
  parameter ADDRESS_W   = 8,
  parameter CLASS_W     = 7,
  parameter TOTAL_W     = 16,
  parameter LEAN        = 0,
  parameter RELAYS      = 0,
  parameter CODE_DELAY  = 3
) (
  input  wire                       clk_i,

  // As a group's, but RELAYS clocks earlier.
  input  wire [LANES-1:0]           write_i,
  input  wire [ADDRESS_W-1:0]       write_address_i,
  input  wire [7:0]                 write_code_i,
  input  wire [ADDRESS_W-1:0]       feature_i,
  input  wire [8*CELLS-1:0]         s0_centres_i,
  input  wire [10*CELLS-1:0]        s1_radii_i,
  input  wire [`CONTROL_BITS-1:0]   control_i,
  input  wire [CLASS_W-1:0]         s8_class_i,

  output wire [CLASS_W+TOTAL_W-1:0] result_o  // the first lane's, RELAYS clocks later
);
  localparam GROUPS = (LANES + GROUP_LANES - 1) / GROUP_LANES;

  wire [LANES-1:0]           write;
  wire [ADDRESS_W-1:0]       write_address, feature;
  wire [7:0]                 write_code;
  wire [8*CELLS-1:0]         s0_centres;
  wire [10*CELLS-1:0]        s1_radii;
  wire [`CONTROL_BITS-1:0]   control;
  wire [CLASS_W-1:0]         s8_class;
  wire [CLASS_W+TOTAL_W-1:0] results[0:GROUPS];

  dendra_delay #(.WIDTH(LANES + ADDRESS_W + 8), .CLOCKS(RELAYS)) write_relay (
    .clk_i (clk_i),
    .data_i({write_i, write_address_i, write_code_i}),
    .data_o({write, write_address, write_code})
  );
  dendra_delay #(.WIDTH(ADDRESS_W), .CLOCKS(RELAYS)) feature_relay (
    .clk_i(clk_i), .data_i(feature_i), .data_o(feature));
  dendra_delay #(.WIDTH(8 * CELLS), .CLOCKS(RELAYS)) centre_relay (
    .clk_i(clk_i), .data_i(s0_centres_i), .data_o(s0_centres));
  dendra_delay #(.WIDTH(10 * CELLS), .CLOCKS(RELAYS)) radius_relay (
    .clk_i(clk_i), .data_i(s1_radii_i), .data_o(s1_radii));
  dendra_delay #(.WIDTH(`CONTROL_BITS), .CLOCKS(RELAYS)) control_relay (
    .clk_i(clk_i), .data_i(control_i), .data_o(control));
  dendra_delay #(.WIDTH(CLASS_W), .CLOCKS(RELAYS)) class_relay (
    .clk_i(clk_i), .data_i(s8_class_i), .data_o(s8_class));
  dendra_delay #(.WIDTH(CLASS_W + TOTAL_W), .CLOCKS(RELAYS)) result_relay (
    .clk_i(clk_i), .data_i(results[0]), .data_o(result_o));

  assign results[GROUPS] = 0;

  genvar n;
  generate
    for (n = 0; n < GROUPS; n = n + 1) begin : groups
      localparam FIRST = GROUP_LANES * n;
      localparam COUNT = LANES - FIRST < GROUP_LANES ? LANES - FIRST : GROUP_LANES;

      dendra_group #(
        .CELLS(CELLS), .LANES(COUNT), .ADDRESS_W(ADDRESS_W), .CLASS_W(CLASS_W), .TOTAL_W(TOTAL_W),
        .LEAN(LEAN), .WRITE_DELAY(RELAYS > 0 ? 1 : 0), .CODE_DELAY(CODE_DELAY)
      ) group (
        .clk_i          (clk_i),
        .write_i        (write[FIRST+:COUNT]),
        .write_address_i(write_address),
        .write_code_i   (write_code),
        .feature_i      (feature),
        .s0_centres_i   (s0_centres),
        .s1_radii_i     (s1_radii),
        .control_i      (control),
        .s8_class_i     (s8_class),
        .neighbour_i    (results[n+1]),
        .result_o       (results[n])
      );
    end
  endgenerate
endmodule
`default_nettype wire
