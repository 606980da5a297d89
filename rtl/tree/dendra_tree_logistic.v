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

  // Indexed by the signed number of the segment.
  wire [8:0] starts[0:31];
  wire [5:0] rises[0:31];

  genvar i;
  generate
    for (i = -16; i < 16; i = i + 1) begin : g_segment
      localparam integer START = knot(i), RISE = knot(i + 1) - START;
      assign starts[i&31] = START[8:0];
      assign rises[i&31]  = RISE[5:0];
    end
  endgenerate

  reg [4:0]  s1_segment_q;
  reg [6:0]  s1_part_q, s2_part_q;
  reg [8:0]  s2_start_q, s3_start_q;
  reg [5:0]  s2_rise_q;
  reg [12:0] s3_gain_q;

  wire inside_knots = &logit_i[23:11] || ~|logit_i[23:11];

  always @(posedge clk_i) begin
    s1_segment_q <= inside_knots ? logit_i[11:7] : {logit_i[23], {4{!logit_i[23]}}};
    s1_part_q    <= logit_i[6:0];

    s2_start_q <= starts[s1_segment_q];
    s2_rise_q  <= rises[s1_segment_q];
    s2_part_q  <= s1_part_q;

    s3_start_q <= s2_start_q;
    s3_gain_q  <= s2_rise_q * s2_part_q;

    value_o <= {s3_start_q, 7'd0} + {3'd0, s3_gain_q};
  end
endmodule
`default_nettype wire
