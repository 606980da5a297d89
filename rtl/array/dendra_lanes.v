`default_nettype none
`include "dendra_control.vh"
// All the lanes, in groups, behind the registers that carry the broadcast across the chip.
module dendra_lanes #(
  parameter CELLS       = 8,
  parameter LANES       = 16,
  parameter GROUP_LANES = 8,
  parameter ADDRESS_W   = 8,
  parameter CLASS_W     = 7,
  parameter LEAN        = 0,
  parameter RELAYS      = 0,
  parameter CODE_DELAY  = 3
) (
  input  wire                     clk_i,
  input  wire                     awake_i,

  // As a group's, but RELAYS clocks earlier.
  input  wire [LANES-1:0]         write_i,
  input  wire [ADDRESS_W-1:0]     write_address_i,
  input  wire [7:0]               write_code_i,
  input  wire [ADDRESS_W-1:0]     feature_i,
  input  wire [8*CELLS-1:0]       centres_i,
  input  wire [10*CELLS-1:0]      radii_i,
  input  wire [`CONTROL_BITS-1:0] control_i,
  input  wire [CLASS_W-1:0]       s6_class_i,

  output wire [CLASS_W+15:0]      result_o  // the first lane's, RELAYS clocks later
);
  localparam GROUPS = (LANES + GROUP_LANES - 1) / GROUP_LANES;

`ifdef VERILATOR
  // A simulation spends most of its clocks waiting for a link, and skips the idle lanes.
  wire lane_clk = clk_i | ~awake_i;
`else
  wire lane_clk = clk_i;
  wire unused_awake = awake_i;
`endif

  wire [LANES-1:0]         write;
  wire [ADDRESS_W-1:0]     write_address, feature;
  wire [7:0]               write_code;
  wire [8*CELLS-1:0]       centres;
  wire [10*CELLS-1:0]      radii;
  wire [`CONTROL_BITS-1:0] control;
  wire [CLASS_W-1:0]       s6_class;
  wire [CLASS_W+15:0]      results[0:GROUPS];

  dendra_delay #(LANES + ADDRESS_W + 8, RELAYS) write_relay (
    clk_i, {write_i, write_address_i, write_code_i}, {write, write_address, write_code}
  );
  dendra_delay #(ADDRESS_W, RELAYS) feature_relay (lane_clk, feature_i, feature);
  dendra_delay #(8 * CELLS, RELAYS) centre_relay (lane_clk, centres_i, centres);
  dendra_delay #(10 * CELLS, RELAYS) radius_relay (lane_clk, radii_i, radii);
  dendra_delay #(`CONTROL_BITS, RELAYS) control_relay (lane_clk, control_i, control);
  dendra_delay #(CLASS_W, RELAYS) class_relay (lane_clk, s6_class_i, s6_class);
  dendra_delay #(CLASS_W + 16, RELAYS) result_relay (lane_clk, results[0], result_o);

  assign results[GROUPS] = 0;

  genvar n;
  generate
    for (n = 0; n < GROUPS; n = n + 1) begin : groups
      localparam FIRST = GROUP_LANES * n;
      localparam COUNT = LANES - FIRST < GROUP_LANES ? LANES - FIRST : GROUP_LANES;

      dendra_group #(
        .CELLS(CELLS), .LANES(COUNT), .ADDRESS_W(ADDRESS_W), .CLASS_W(CLASS_W), .LEAN(LEAN),
        .WRITE_DELAY(RELAYS > 0 ? 1 : 0), .CODE_DELAY(CODE_DELAY)
      ) group (
        .clk_i          (clk_i),
        .lane_clk_i     (lane_clk),
        .write_i        (write[FIRST+:COUNT]),
        .write_address_i(write_address),
        .write_code_i   (write_code),
        .feature_i      (feature),
        .centres_i      (centres),
        .radii_i        (radii),
        .control_i      (control),
        .s6_class_i     (s6_class),
        .neighbour_i    (results[n+1]),
        .result_o       (results[n])
      );
    end
  endgenerate
endmodule
`default_nettype wire
