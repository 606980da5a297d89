`default_nettype none
`include "dendra_front.vh"
// Adds a feature's taps up to its filter's outputs, and pools, shifts and saturates those.
// Outputs come at least three clocks apart: a filter has at least two taps, and then a rest.
module dendra_front_pool (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        begins_i,
  input  wire [ 2:0] pool_i,
  input  wire [ 4:0] shift_i,

  input  wire [15:0] value_i,
  input  wire [ 2:0] weight_i,  // up to 6
  input  wire        subtracts_i,
  input  wire        pools_i,
  input  wire        ends_i,

  output wire        out_valid_o,  // for one clock
  output wire [15:0] out_data_o
);
  localparam PRODUCT_W = 19, OUTPUT_W = 26, TOTAL_W = 40;
  // After the product, each stage has a bit of pools_q and ends_q that says it is ready: the
  // output, the term, its order against the total, and the choice of what to do with it.
  localparam OUTPUT = 1, ORDER = 3, CHOICE = 4;

  reg [CHOICE:0] pools_q, ends_q;
  reg [PRODUCT_W-1:0] product_q;
  reg [OUTPUT_W-1:0] output_q, term_q;
  reg subtracts_q, carry_q, was_negative_q, first_q;
  initial {pools_q, ends_q} = 0;

  // Each weight is the sum of two shifts.
  wire [PRODUCT_W-1:0] once    = {{PRODUCT_W - 16{value_i[15]}}, value_i};
  wire [PRODUCT_W-1:0] lesser  = weight_i[0] ? once : &weight_i[2:1] ? once << 1 : 0;
  wire [PRODUCT_W-1:0] greater = weight_i[2] ? once << 2 : weight_i[1] ? once << 1 : 0;
  wire [ OUTPUT_W-1:0] change  = {{OUTPUT_W - PRODUCT_W{product_q[PRODUCT_W-1]}}, product_q};
  wire negative = output_q[OUTPUT_W-1];

  // The total grows by the term and the carry.
  always @(posedge clk_i) begin
    pools_q     <= {pools_q[CHOICE-1:0], pools_i};
    ends_q      <= {ends_q[CHOICE-1:0], ends_i};
    product_q   <= lesser + greater;
    subtracts_q <= subtracts_i;
    output_q    <= begins_i ? 0 : subtracts_q ? output_q - change : output_q + change;
    if (pools_q[OUTPUT]) begin
      was_negative_q <= negative;
      case (pool_i)
        `FRONT_POOL_STRENGTH:  {term_q, carry_q} <= {output_q ^ {OUTPUT_W{negative}}, negative};
        `FRONT_POOL_NEGATIVES: {term_q, carry_q} <= {{OUTPUT_W{1'b0}}, negative};
        `FRONT_POOL_CROSSINGS:
          {term_q, carry_q} <= {{OUTPUT_W{1'b0}}, !first_q && negative != was_negative_q};
        `FRONT_POOL_ZEROS:     {term_q, carry_q} <= {{OUTPUT_W{1'b0}}, output_q == 0};
        default:               {term_q, carry_q} <= {output_q, 1'b0};
      endcase
    end
    if (rst_i) {pools_q, ends_q} <= 0;
  end

  // An extreme replaces the total, or leaves it as it is.
  reg [TOTAL_W-1:0] total_q;
  reg [4:0] shifts_q;
  reg [15:0] out_data_q;
  reg lower_q, adds_q, replaces_q, shifting_q, out_valid_q;
  initial {shifting_q, out_valid_q} = 0;

  wire extreme = pool_i == `FRONT_POOL_LOWEST || pool_i == `FRONT_POOL_HIGHEST;
  wire fits    = &total_q[TOTAL_W-1:15] || ~|total_q[TOTAL_W-1:15];
  wire shifted = shifting_q && shifts_q == 0;
  wire better  = lower_q == (pool_i == `FRONT_POOL_LOWEST);

  always @(posedge clk_i) begin
    first_q    <= begins_i || (first_q && !pools_q[ORDER]);
    lower_q    <= $signed(term_q) < $signed(total_q[OUTPUT_W-1:0]);
    replaces_q <= first_q || extreme;
    adds_q     <= pools_q[ORDER] && (first_q || !extreme || better);
    if (shifting_q) total_q <= {total_q[TOTAL_W-1], total_q[TOTAL_W-1:1]};
    else if (adds_q)
      total_q <= (replaces_q ? 0 : total_q) + {{TOTAL_W - OUTPUT_W{term_q[OUTPUT_W-1]}}, term_q} +
                 {{TOTAL_W - 1{1'b0}}, carry_q};
    shifts_q    <= shifting_q ? shifts_q - 5'd1 : shift_i;
    shifting_q  <= ends_q[CHOICE] || (shifting_q && !shifted);
    out_valid_q <= shifted;
    if (shifted)
      out_data_q <= fits ? total_q[15:0] : {total_q[TOTAL_W-1], {15{!total_q[TOTAL_W-1]}}};
    if (rst_i) {shifting_q, out_valid_q} <= 0;
  end

  assign out_valid_o = out_valid_q;
  assign out_data_o  = out_data_q;
endmodule
`default_nettype wire
