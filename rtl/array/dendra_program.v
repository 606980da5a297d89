`default_nettype none
`include "dendra_array_defs.vh"
// Stores the records of the weight stream, and reads the slots back, one a clock.
// A slot's flags and feature come out two clocks after start_i, its centres PAIR_DELAY clocks
// later, and its radii one clock after those.
module dendra_program #(
  parameter CELLS      = 8,
  parameter SLOT_W     = 9,
  parameter FEATURE_W  = 7,
  parameter PAIR_DELAY = 2   // 3 at most, so that an address settles before its bytes arrive
) (
  input  wire                           clk_i,
  input  wire                           rst_i,
  input  wire                           weights_valid_i,
  input  wire [7:0]                     weights_data_i,
  output wire                           flush_o,  // a reset or a record: drop all rows
  output wire [8*`ARRAY_MODE_BYTES-1:0] mode_o,
  output wire                           loaded_o, // the last byte ended a mode

  input  wire                           start_i,
  input  wire                           running_i,
  output wire [7:0]                     flags_o,
  output wire [FEATURE_W-1:0]           feature_o,
  output wire [8*CELLS-1:0]             s0_centres_o,
  output wire [10*CELLS-1:0]            s1_radii_o
);
  localparam CONTROL_BYTES = (8 + FEATURE_W + 7) / 8;
  localparam RADIUS_BYTES  = (10 * CELLS + 7) / 8;
  localparam SLOT_RADII    = `ARRAY_SLOT_CENTRES + CELLS;
  localparam SLOT_BYTES    = SLOT_RADII + RADIUS_BYTES;
  localparam MODE_BYTES    = `ARRAY_MODE_BYTES;
`ifdef DENDRA_SPRAM
  localparam SINGLE_PORT = 1;
`else
  localparam SINGLE_PORT = 0;
`endif

  // One bit of these three marks the byte that is awaited. It is that byte's write enable too:
  // the last value written before the mark moves on is the valid one.
  reg                  at_kind_q;
  reg [SLOT_BYTES-1:0] at_slot_q;
  reg [MODE_BYTES-1:0] at_mode_q;

  reg                    valid_q, flush_q, rewind_q, advance_q;
  reg                    loaded_q;
  reg [7:0]              data_q;
  reg [8*MODE_BYTES-1:0] mode_q;
  reg [SLOT_W-1:0]       slot_q;
  initial loaded_q = 0;

  wire opens_slot = at_kind_q & data_q[`ARRAY_RECORD_SLOT];
  wire opens_mode = at_kind_q & data_q[`ARRAY_RECORD_MODE] & ~data_q[`ARRAY_RECORD_SLOT];
  wire skips      = at_kind_q & data_q[`ARRAY_RECORD_SKIP];

  integer n;
  always @(posedge clk_i) begin
    valid_q <= weights_valid_i & ~rst_i;
    data_q  <= weights_data_i;
    flush_q <= rst_i | weights_valid_i | valid_q | ~at_kind_q;
    if (rst_i) begin
      {at_kind_q, at_slot_q, at_mode_q} <= {1'b1, {SLOT_BYTES + MODE_BYTES{1'b0}}};
    end else if (valid_q) begin
      at_kind_q <= at_kind_q & ~opens_slot & ~opens_mode |
                   at_slot_q[SLOT_BYTES-1] | at_mode_q[MODE_BYTES-1];
      at_slot_q <= {at_slot_q[SLOT_BYTES-2:0], opens_slot};
      at_mode_q <= {at_mode_q[MODE_BYTES-2:0], opens_mode};
    end
    for (n = 0; n < MODE_BYTES; n = n + 1) if (at_mode_q[n]) mode_q[8*n+:8] <= data_q;
    if (valid_q) loaded_q <= at_mode_q[MODE_BYTES-1];

    rewind_q  <= valid_q & at_kind_q & data_q[`ARRAY_RECORD_REWIND];
    advance_q <= valid_q & (at_slot_q[SLOT_BYTES-1] | skips) | running_i & ~flush_q;
    slot_q    <= (slot_q + {{SLOT_W - 1{1'b0}}, advance_q}) & {SLOT_W{~(rewind_q | start_i)}};
  end
  assign flush_o  = flush_q;
  assign mode_o   = mode_q;
  assign loaded_o = loaded_q;

  wire [SLOT_W-1:0] centre_slot, radius_slot;
  dendra_delay #(.WIDTH(SLOT_W), .CLOCKS(PAIR_DELAY)) centre_delay (
    .clk_i(clk_i), .data_i(slot_q), .data_o(centre_slot));
  dendra_delay #(.WIDTH(SLOT_W), .CLOCKS(1)) radius_delay (
    .clk_i(clk_i), .data_i(centre_slot), .data_o(radius_slot));

  dendra_byte_ram #(.WIDTH(8 + FEATURE_W), .ADDRESS_W(SLOT_W), .SINGLE_PORT(SINGLE_PORT)) controls (
    .clk_i(clk_i), .write_i(at_slot_q[`ARRAY_SLOT_FLAGS+:CONTROL_BYTES]),
    .write_address_i(slot_q), .write_data_i(data_q),
    .read_address_i(slot_q), .read_data_o({feature_o, flags_o}));
  dendra_byte_ram #(.WIDTH(8 * CELLS), .ADDRESS_W(SLOT_W), .SINGLE_PORT(SINGLE_PORT)) centres (
    .clk_i(clk_i), .write_i(at_slot_q[`ARRAY_SLOT_CENTRES+:CELLS]),
    .write_address_i(centre_slot), .write_data_i(data_q),
    .read_address_i(centre_slot), .read_data_o(s0_centres_o));
  dendra_byte_ram #(.WIDTH(10 * CELLS), .ADDRESS_W(SLOT_W), .SINGLE_PORT(SINGLE_PORT)) radii (
    .clk_i(clk_i), .write_i(at_slot_q[SLOT_RADII+:RADIUS_BYTES]),
    .write_address_i(radius_slot), .write_data_i(data_q),
    .read_address_i(radius_slot), .read_data_o(s1_radii_o));
endmodule
`default_nettype wire
