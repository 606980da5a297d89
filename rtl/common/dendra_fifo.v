`default_nettype none
// A queue on one clock: a RAM of DEPTH words, and one more in the RAM's output register.
// It passes a word a clock, two clocks late. All outputs come from registers.
module dendra_fifo #(
  parameter WIDTH = 8,
  parameter DEPTH = 512  // a power of two, from 2
) (
  input  wire             clk_i,
  input  wire             rst_i,
  input  wire             in_valid_i,
  output wire             in_ready_o,
  input  wire [WIDTH-1:0] in_data_i,
  output wire             out_valid_o,
  input  wire             out_ready_i,
  output wire [WIDTH-1:0] out_data_o
);
  localparam ADDRESS_W = $clog2(DEPTH);
  localparam [ADDRESS_W-1:0] ONE = 1;

  generate
    if (DEPTH < 2 || DEPTH != 1 << ADDRESS_W) begin : g_refuse
      DEPTH_must_be_a_power_of_two refuse ();
    end
  endgenerate

  // The flags keep reads away from the word being written.
  (* no_rw_check *) reg [WIDTH-1:0] words[0:DEPTH-1];
  reg [ADDRESS_W-1:0] write_q, read_q;
  reg room_q, stored_q, out_valid_q;
  reg [WIDTH-1:0] out_data_q;
  initial {write_q, read_q, stored_q, out_valid_q} = 0;
  initial room_q = 1'b1;

  wire push = in_valid_i && room_q;
  wire advance = !out_valid_q || out_ready_i;
  wire pop = stored_q && advance;
  wire [ADDRESS_W-1:0] write_next = write_q + ONE;
  wire [ADDRESS_W-1:0] read_next = read_q + ONE;

  always @(posedge clk_i) begin
    if (push) words[write_q] <= in_data_i;
    if (pop) out_data_q <= words[read_q];
  end

  always @(posedge clk_i) begin
    if (push) write_q <= write_next;
    if (pop) read_q <= read_next;
    if (push != pop) begin
      room_q   <= pop || write_next != read_q;
      stored_q <= push || read_next != write_q;
    end
    if (advance) out_valid_q <= stored_q;
    if (rst_i) begin
      write_q     <= 0;
      read_q      <= 0;
      room_q      <= 1'b1;
      stored_q    <= 1'b0;
      out_valid_q <= 1'b0;
    end
  end

  assign in_ready_o  = room_q;
  assign out_valid_o = out_valid_q;
  assign out_data_o  = out_data_q;

`ifdef PROVE_dendra_fifo
  wire [ADDRESS_W+1:0] pushed, held, watched;
  wire [ADDRESS_W+1:0] stored = held - out_valid_q;
  wire waits;
  wire [WIDTH-1:0] word;

  queue_rules #(.WIDTH(WIDTH), .COUNT_W(ADDRESS_W + 2)) rules (
    .in_clk_i(clk_i), .out_clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_i(in_ready_o), .in_data_i(in_data_i),
    .out_valid_i(out_valid_o), .out_ready_i(out_ready_i), .out_data_i(out_data_o),
    .pushed_o(pushed), .held_o(held), .watched_o(watched), .inside_o(waits), .word_o(word));

  always @* begin
    assert (stored <= DEPTH && room_q == (stored != DEPTH) && stored_q == (stored != 0));
    assert (write_q == pushed[ADDRESS_W-1:0] && write_q == read_q + stored[ADDRESS_W-1:0]);
    if (waits) assert (words[watched[ADDRESS_W-1:0]] == word);
  end
`endif
endmodule
`default_nettype wire
