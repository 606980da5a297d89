`default_nettype none
// Holds the results of two batches. They arrive class by class and are stored row by row.
module dendra_results #(
  parameter CLASS_W  = 7,
  parameter RESULT_W = 23,  // a class and its total
  parameter WORD_W   = 7,   // a batch has 2**WORD_W words
  parameter RELAYS   = 0    // registers on the way to the lanes, and as many on the way back
) (
  input  wire                clk_i,
  input  wire                flush_i,
  input  wire                totals_i,
  input  wire [CLASS_W-1:0]  last_word_i,  // of a row

  input  wire                start_i,      // claims a page
  output wire                room_o,
  output wire                awaited_o,    // some results have yet to arrive

  input  wire [CLASS_W-1:0]  s8_class_i,
  input  wire                s7_launch_i,
  input  wire                s8_drain_i,
  input  wire                s8_ends_row_i,
  input  wire                s8_ends_batch_i,
  input  wire [RESULT_W-1:0] result_i,

  output wire                stored_o,     // a batch is whole
  input  wire                next_word_i,
  input  wire                next_page_i,
  output wire [RESULT_W+1:0] word_o        // ends the batch, ends the row, result
);
  localparam ARRIVAL = 2 + 2 * RELAYS;  // from stage 8 to result_i

  (* no_rw_check *) reg [RESULT_W+1:0] words[0:(2<<WORD_W)-1];

  reg [1:0]          claimed_q, stored_q;  // pages, in unary
  reg [1:0]          launch_q;
  reg [ARRIVAL-1:0]  write_q, ends_row_q, ends_batch_q;
  reg                write_page_q, read_page_q;
  reg [WORD_W-1:0]   place_q, read_word_q;
  reg [RESULT_W+1:0] word_q;

  wire ends_batch = ends_batch_q[ARRIVAL-1];
  wire [WORD_W-1:0] write_word;
  dendra_delay #(.WIDTH(WORD_W), .CLOCKS(2 * RELAYS)) place_delay (
    .clk_i(clk_i), .data_i(place_q), .data_o(write_word));

  function [WORD_W-1:0] widen(input [CLASS_W-1:0] narrow);
    begin
      widen = 0;
      widen[CLASS_W-1:0] = narrow;
    end
  endfunction

  function [1:0] count(input [1:0] pages, input up, input down);
    count = up == down ? pages : up ? {pages[0], 1'b1} : {1'b0, pages[1]};
  endfunction

  always @(posedge clk_i) begin
    launch_q     <= {launch_q[0], s7_launch_i};
    write_q      <= {write_q[ARRIVAL-2:0], s8_drain_i};
    ends_row_q   <= {ends_row_q[ARRIVAL-2:0], s8_ends_row_i};
    ends_batch_q <= {ends_batch_q[ARRIVAL-2:0], s8_ends_batch_i};
    place_q      <= launch_q[1] ? widen(s8_class_i & {CLASS_W{totals_i}})
                                : place_q + widen(last_word_i) + 1'b1;
    if (write_q[ARRIVAL-1])
      words[{write_page_q, write_word}] <= {ends_batch, ends_row_q[ARRIVAL-1], result_i};
    word_q <= words[{read_page_q, read_word_q}];

    claimed_q    <= count(claimed_q, start_i, next_page_i);
    stored_q     <= count(stored_q, ends_batch, next_page_i);
    write_page_q <= write_page_q ^ ends_batch;
    read_page_q  <= read_page_q ^ next_page_i;
    read_word_q  <= next_page_i ? {WORD_W{1'b0}} : read_word_q + {{WORD_W - 1{1'b0}}, next_word_i};

    if (flush_i) {claimed_q, stored_q, ends_batch_q, write_page_q, read_page_q, read_word_q} <= 0;
  end

  assign room_o    = ~claimed_q[1];
  assign awaited_o = claimed_q != stored_q;
  assign stored_o  = stored_q[0];
  assign word_o    = word_q;
endmodule
`default_nettype wire
