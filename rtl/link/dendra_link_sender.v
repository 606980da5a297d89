`default_nettype none
`include "dendra_link.vh"
// Composes replies for the framer: the identity after each flush, then answers and status for as
// long as the host's credit lasts. It stores no answers, so a frame stays open a while for more.
module dendra_link_sender #(
  parameter [8*`LINK_IDENTITY_SIZE-1:0] IDENTITY = 0,
  parameter LINGER = 2000  // clocks from a frame's start after which a pause in the answers ends it
) (
  input  wire        clk_i,
  input  wire        flush_i,  // abandons the frame, and counts on from limit_i
  input  wire [15:0] limit_i,  // no frame starts, and no answer leaves, beyond this count
  input  wire        news_i,   // the status deserves a reply

  input  wire [15:0] accepted_i,
  input  wire [15:0] consumed_i,
  input  wire [`LINK_FLAG_IDENTITY-1:0] flags_i,
  input  wire [15:0] digest_i,

  input  wire        answers_valid_i,
  output wire        answers_ready_o,
  input  wire [7:0]  answers_data_i,

  output reg         out_valid_o,
  input  wire        out_ready_i,
  output reg  [7:0]  out_data_o,
  output reg         out_crc_o,
  output reg         out_delimiter_o,
  output wire        busy_o
);
  localparam [2:0] BREAK = 0, INTRODUCE = 1, IDLE = 2, ANSWER = 3, TRAILER = 4;
  // The trailer is the status, the CRC, a closing zero and the delimiter.
  localparam [3:0] CRC_STEP = `LINK_STATUS_SIZE, ZERO_STEP = CRC_STEP + `LINK_CRC_SIZE;
  localparam [3:0] DELIMITER_STEP = ZERO_STEP + 1;
  localparam LINGER_W = $clog2(LINGER);

  reg [2:0] phase_q;
  reg [3:0] step_q;
  reg [15:0] sent_q;  // bytes on the line, modulo 2^16
  reg [7:0] length_q;
  reg [LINGER_W:0] linger_q;  // counts down until its top bit is set
  reg credit_q, full_q, news_q, introduced_q;

  // A count may change between its two bytes, so its high byte is put aside with the low one.
  reg  [7:0]  high_q;
  wire [15:0] count = step_q[2] ? sent_q : step_q[1] ? consumed_i : accepted_i;
  wire [127:0] trailer = {56'd0, digest_i, !introduced_q, flags_i, {3{high_q, count[7:0]}}};

  wire [15:0] excess = sent_q - limit_i;
  wire open = phase_q == ANSWER && credit_q && !full_q;
  wire emit = phase_q == ANSWER ? open && answers_valid_i : phase_q != IDLE;
  wire take = answers_valid_i && answers_ready_o;

  assign answers_ready_o = open && out_ready_i;
  assign busy_o = phase_q != IDLE;

  reg [2:0] phase_d;
  always @* begin
    phase_d = phase_q;
    case (phase_q)
      BREAK:     phase_d = INTRODUCE;
      INTRODUCE: if (&step_q) phase_d = TRAILER;
      IDLE:      if (credit_q && (news_q || answers_valid_i)) phase_d = ANSWER;
      ANSWER:    if (!open || (linger_q[LINGER_W] && !answers_valid_i)) phase_d = TRAILER;
      default:   if (step_q == DELIMITER_STEP) phase_d = IDLE;
    endcase
  end

  always @(posedge clk_i) begin
    if (out_ready_i) begin
      phase_q <= phase_d;
      step_q  <= phase_q == INTRODUCE || phase_q == TRAILER ? step_q + 1'b1 : 4'd0;
      high_q  <= count[15:8];
      if (emit) sent_q <= sent_q + 1'b1;

      out_valid_o     <= emit;
      out_crc_o       <= phase_q == TRAILER && step_q >= CRC_STEP && step_q < ZERO_STEP;
      out_delimiter_o <= phase_q == BREAK || (phase_q == TRAILER && step_q == DELIMITER_STEP);
      out_data_o      <= phase_q == ANSWER ? answers_data_i :
                         phase_q == TRAILER ? trailer[8*step_q+:8] : IDENTITY[8*step_q+:8];
    end

    credit_q <= excess >= 16'h8000;  // negative
    news_q   <= news_i || (news_q && phase_q != ANSWER);
    if (phase_q == IDLE) begin
      introduced_q <= 1'b1;
      length_q     <= 0;
      full_q       <= 1'b0;
      linger_q     <= LINGER[LINGER_W:0] - 1'b1;
    end else begin
      if (take) length_q <= length_q + 1'b1;
      if (take) full_q <= length_q == `LINK_REPLY_PAYLOAD - 1;
      if (!linger_q[LINGER_W]) linger_q <= linger_q - 1'b1;
    end

    if (flush_i) begin
      phase_q      <= BREAK;
      sent_q       <= limit_i;
      out_valid_o  <= 1'b0;
      news_q       <= 1'b0;
      introduced_q <= 1'b0;
    end
  end

`ifdef PROVE_dendra_link_sender
  // The reply credit: after the identity, the count passes no limit by more than a trailer and a
  // byte. The host may raise its limit at any time, to at most half the counts ahead.
  localparam TRAILER_SIZE = DELIMITER_STEP + 1;
  reg f_started_q, f_running_q;
  reg [15:0] f_limit_q;
  initial {f_started_q, f_running_q} = 0;
  wire signed [15:0] f_excess = sent_q - f_limit_q;
  wire signed [15:0] f_new_excess = excess;
  wire signed [15:0] f_trailer_sent =
    phase_q == TRAILER ? step_q : phase_q == IDLE ? TRAILER_SIZE : 0;

  always @(posedge clk_i) begin
    f_started_q <= 1'b1;
    f_limit_q   <= limit_i;
    f_running_q <= !flush_i && (f_running_q || phase_q == ANSWER);
  end

  always @* begin
    assume (f_started_q || flush_i || (phase_q == IDLE && !credit_q));  // a short way to an answer
    if (!flush_i) assume (f_new_excess <= f_excess && f_new_excess > -32700);
    if (f_started_q) begin
      assert (phase_q <= TRAILER && (phase_q != TRAILER || step_q <= DELIMITER_STEP));
      if (f_running_q || phase_q == ANSWER) begin
        assert (phase_q >= IDLE && f_excess > -32700 && f_excess <= 1 + f_trailer_sent);
        if (credit_q) assert (f_excess <= 0);
      end
      // A frame fits the framer's code, and an answer that is taken is sent.
      if (phase_q == ANSWER) begin
        assert (length_q <= `LINK_REPLY_PAYLOAD && full_q == (length_q == `LINK_REPLY_PAYLOAD));
      end
      if (take) assert (emit);
    end
  end

  stream_rules #(.WIDTH(10)) rules (
    clk_i, flush_i, out_valid_o, out_ready_i, {out_crc_o, out_delimiter_o, out_data_o});
`endif
endmodule
`default_nettype wire
