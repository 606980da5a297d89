`default_nettype none
// The logistic less one half, linear between knots half a logit apart. It takes four clocks.
module dendra_tree_logistic (
  input  wire        clk_i,
  input  wire [23:0] logit_i,  // signed, with 8 fraction bits
  output reg  [15:0] value_o   // signed, with 16
);
  // 256 tanh(n / 4), rounded away from 0 and at most 255. The outer segments are flat.
  function integer knot(input integer n);
    begin
      case (n < 0 ? -n : n)
        0: knot = 0;
        1: knot = 63;
        2: knot = 119;
        3: knot = 163;
        4: knot = 195;
        5: knot = 218;
        6: knot = 232;
        7: knot = 241;
        8: knot = 247;
        9: knot = 251;
        10: knot = 253;
        11: knot = 254;
        default: knot = 255;
      endcase
      if (n < 0) knot = -knot;
    end
  endfunction

  // One bit of every segment's start, above its rise, indexed by the segment's signed number.
  function [31:0] truth_table(input [4:0] place);
    integer n, line;
    for (n = -16; n < 16; n = n + 1) begin
      line              = knot(n) * 64 + knot(n + 1) - knot(n);
      truth_table[n&31] = line[place];
    end
  endfunction

  reg [4:0]  s1_segment_q;
  reg [6:0]  s1_part_q, s2_part_q;
  reg [8:0]  s2_start_q, s3_start_q;
  reg [5:0]  s2_rise_q;
  reg [12:0] s3_gain_q;

  wire [14:0] s1_line;

  genvar b;
  generate
    for (b = 0; b < 15; b = b + 1) begin : g_bit
      localparam [31:0] TABLE = truth_table(b);
      assign s1_line[b] = TABLE[s1_segment_q];
    end
  endgenerate

  wire inside_knots = &logit_i[23:11] || ~|logit_i[23:11];

  always @(posedge clk_i) begin
    s1_segment_q <= inside_knots ? logit_i[11:7] : {logit_i[23], {4{!logit_i[23]}}};
    s1_part_q    <= logit_i[6:0];

    {s2_start_q, s2_rise_q, s2_part_q} <= {s1_line, s1_part_q};

    s3_start_q <= s2_start_q;
    s3_gain_q  <= s2_rise_q * s2_part_q;

    value_o <= {s3_start_q, 7'd0} + {3'd0, s3_gain_q};
  end
endmodule
`default_nettype wire
