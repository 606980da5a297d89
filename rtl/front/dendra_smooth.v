`default_nettype none
// Smooths the core's answers, as host/runtime/smooth.h defines it: for each one that comes in, out
// goes the latest of those that the last SPAN agree on most. That takes about SPAN * SPAN clocks.
module dendra_smooth #(
  parameter SPAN = 5  // from 2
) (
  input  wire       clk_i,
  input  wire       rst_i,  // forgets the earlier answers

  input  wire       s_axis_tvalid,
  output wire       s_axis_tready,
  input  wire [7:0] s_axis_tdata,
  input  wire       s_axis_tlast,

  output wire       m_axis_tvalid,
  input  wire       m_axis_tready,
  output wire [7:0] m_axis_tdata,
  output wire       m_axis_tlast
);
  localparam COUNT_W = $clog2(SPAN + 1), ACCEPTED = 31;
  localparam [COUNT_W-1:0] FULL = SPAN[COUNT_W-1:0];
  localparam [2:0] TAKE = 0, PICK = 1, FETCH = 2, COUNT = 3, JUDGE = 4, SEND = 5;

  // Answers are counted by their age; the newest is at newest_q.
  (* no_rw_check *) reg [31:0] answers[0:(1<<COUNT_W)-1];
  reg [31:0] fetched_q, candidate_q, winner_q;
  reg [23:0] bytes_q;
  reg [COUNT_W-1:0] newest_q, held_q, first_q, age_q, alike_q, most_q;
  reg [2:0] state_q;
  reg [1:0] sent_q;
  initial {newest_q, held_q, sent_q} = 0;
  initial state_q = TAKE;

  wire [COUNT_W-1:0] next = newest_q + 1'b1, place = newest_q - age_q;
  wire agrees = fetched_q[ACCEPTED] == candidate_q[ACCEPTED] &&
                (!fetched_q[ACCEPTED] || fetched_q[7:0] == candidate_q[7:0]);

  always @(posedge clk_i) begin
    fetched_q <= answers[place];
    case (state_q)
      TAKE: begin
        {first_q, most_q} <= 0;
        if (s_axis_tvalid) bytes_q <= {s_axis_tdata, bytes_q[23:8]};
        if (s_axis_tvalid && s_axis_tlast) begin
          answers[next] <= {s_axis_tdata, bytes_q};
          newest_q <= next;
          if (held_q != FULL) held_q <= held_q + 1'b1;
          state_q <= PICK;
        end
      end
      PICK: begin
        age_q   <= first_q;
        alike_q <= 0;
        state_q <= first_q == held_q ? SEND : FETCH;
      end
      FETCH: state_q <= age_q == held_q ? JUDGE : COUNT;
      COUNT: begin
        if (age_q == first_q) candidate_q <= fetched_q;
        if (age_q == first_q || agrees) alike_q <= alike_q + 1'b1;
        age_q   <= age_q + 1'b1;
        state_q <= FETCH;
      end
      JUDGE: begin
        if (alike_q > most_q) {most_q, winner_q} <= {alike_q, candidate_q};
        first_q <= first_q + 1'b1;
        state_q <= PICK;
      end
      default:
      if (m_axis_tready) begin
        winner_q <= winner_q >> 8;
        sent_q   <= sent_q + 2'd1;
        if (m_axis_tlast) state_q <= TAKE;
      end
    endcase
    if (rst_i) {state_q, held_q, sent_q} <= {TAKE, {COUNT_W + 2{1'b0}}};
  end

  assign s_axis_tready = state_q == TAKE;
  assign m_axis_tvalid = state_q == SEND;
  assign m_axis_tdata  = winner_q[7:0];
  assign m_axis_tlast  = sent_q == 3;
endmodule
`default_nettype wire
