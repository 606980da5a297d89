`default_nettype none
`include "dendra_encoder.vh"
// Finds the code of each raw value of a row, by a binary search of that feature's steps.
// A value takes five clocks, and three more for each level of the search: 29 at most.
module dendra_search #(
  parameter WORDS = 1024
) (
  input  wire                          clk_i,
  input  wire                          rst_i,

  input  wire                          write_i,  // only during rst_i
  input  wire [     $clog2(WORDS)-1:0] write_address_i,
  input  wire [`ENCODER_OUTSIDE_BIT:0] write_word_i,

  input  wire                          in_valid_i,
  output wire                          in_ready_o,
  input  wire [                  15:0] in_value_i,
  input  wire                          in_last_i,  // too early, it pads the row and rejects it
  output wire                          mid_row_o,

  output wire                          out_valid_o,
  input  wire                          out_ready_i,
  output wire [                   7:0] out_code_o,
  output wire                          out_last_o,

  // A row's verdict comes a clock before its last code, and only while there is room for it.
  output wire                          verdict_valid_o,
  input  wire                          verdict_room_i,
  output wire                          verdict_outside_o
);
  // Siblings lie side by side, so a comparison gives the lowest bit of the next address, and the
  // rest, the address of the couple, is worked out meanwhile.
  localparam COUPLE_W = $clog2(WORDS) - 1;
  localparam PARENT_W = `ENCODER_PARENT_BITS;
  localparam VALUE_W = `ENCODER_VALUE_BITS;
  localparam [2:0] FETCH = 0, LATCH = 1, ACCEPT = 2, COMPARE = 3, EMIT = 4;

  function [COUPLE_W-1:0] widened(input [PARENT_W-1:0] count);
    widened = {{COUPLE_W - PARENT_W{1'b0}}, count};
  endfunction

  reg [2:0] state_q;
  reg [COUPLE_W-1:0] heading_q, couple_q, next_heading_q;
  reg [PARENT_W:0] step_q;  // 0 is the heading
  reg reached_q, leaf_q;
  initial {heading_q, couple_q, step_q, reached_q, leaf_q} = 0;
  initial state_q = FETCH;

`ifdef DENDRA_SPRAM_ENCODER
  // Two of a UP5K's large RAMs, which have one port.
  localparam ONE_PORT = 1;
`else
  localparam ONE_PORT = 0;
`endif
  (* no_rw_check, ram_style = ONE_PORT ? "huge" : "auto" *)
  reg [`ENCODER_OUTSIDE_BIT:0] words[0:WORDS-1];
  reg [`ENCODER_OUTSIDE_BIT:0] fetched_q, word_q;

  wire port_writes = ONE_PORT != 0 && write_i;
  wire [COUPLE_W:0] address = port_writes ? write_address_i : {couple_q, reached_q};

  always @(posedge clk_i) begin
    if (write_i) words[ONE_PORT != 0 ? address : write_address_i] <= write_word_i;
    if (!port_writes) fetched_q <= words[address];
    if (state_q == LATCH) word_q <= fetched_q;
  end

  // The feature in hand, and the best step so far.
  reg [PARENT_W-1:0] parents_q;
  reg used_q, send_q, last_q, step_outside_q;
  reg [VALUE_W-1:0] value_q;
  reg [7:0] code_q;

  always @(posedge clk_i) begin
    if (state_q == ACCEPT) begin
      parents_q <= word_q[PARENT_W-1:0];
      used_q    <= word_q[`ENCODER_USED_BIT];
      send_q    <= word_q[`ENCODER_SEND_BIT];
      last_q    <= word_q[`ENCODER_LAST_BIT];
      if (in_valid_i && in_ready_o)
        value_q <= in_value_i ^ {word_q[`ENCODER_SIGNED_BIT], {VALUE_W - 1{1'b0}}};
    end
    if (state_q == FETCH && reached_q) begin
      code_q         <= word_q[`ENCODER_CODE_BIT+:8];
      step_outside_q <= word_q[`ENCODER_OUTSIDE_BIT];
    end
    next_heading_q <= last_q ? 0 : heading_q + widened(parents_q) + 1'b1;
  end

  // The row in hand.
  reg begun_q, ended_q, outside_q, out_valid_q, out_last_q;
  reg [7:0] out_code_q;
  initial {begun_q, ended_q, outside_q, out_valid_q} = 0;
  wire emit = state_q == EMIT && !out_valid_q && verdict_room_i;
  wire again = word_q[`ENCODER_AGAIN_BIT];

  always @(posedge clk_i) begin
    if (out_ready_i) out_valid_q <= 1'b0;
    case (state_q)
      FETCH: begin
        step_q  <= {step_q[PARENT_W-1:0], reached_q};
        state_q <= leaf_q ? EMIT : LATCH;
      end
      LATCH: begin
        couple_q <= heading_q + widened(step_q[PARENT_W-1:0]);
        state_q  <= step_q == 0 ? ACCEPT : COMPARE;
      end
      ACCEPT: begin
        reached_q <= 1'b1;
        if (ended_q && !again) outside_q <= 1'b1;
        if (in_valid_i && in_ready_o) {begun_q, ended_q} <= {1'b1, in_last_i};
        if (ended_q || again || in_valid_i) state_q <= FETCH;
      end
      COMPARE: begin
        reached_q <= value_q >= word_q[VALUE_W-1:0];
        leaf_q    <= step_q > {1'b0, parents_q};
        state_q   <= FETCH;
      end
      default:
      if (emit) begin
        if (used_q) out_code_q <= code_q;
        out_valid_q <= send_q;
        out_last_q  <= last_q && ended_q;
        begun_q     <= !last_q;
        ended_q     <= !last_q && ended_q;
        outside_q   <= !last_q && verdict_outside_o;
        heading_q   <= next_heading_q;
        couple_q    <= next_heading_q;
        {step_q, reached_q, leaf_q} <= 0;
        state_q <= FETCH;
      end
    endcase
    if (rst_i) begin
      {heading_q, couple_q, step_q, reached_q, leaf_q} <= 0;
      {begun_q, ended_q, outside_q, out_valid_q} <= 0;
      state_q <= FETCH;
    end
  end

  assign in_ready_o        = state_q == ACCEPT && !ended_q && !again;
  assign mid_row_o         = begun_q;
  assign out_valid_o       = out_valid_q;
  assign out_code_o        = out_code_q;
  assign out_last_o        = out_last_q;
  assign verdict_valid_o   = emit && last_q;
  assign verdict_outside_o = outside_q || step_outside_q;

`ifdef PROVE_dendra_search
  stream_rules #(.WIDTH(9)) rules (
    .clk_i(clk_i), .rst_i(rst_i),
    .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i({out_last_o, out_code_o}));
`endif
endmodule
`default_nettype wire
