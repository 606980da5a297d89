`default_nettype none
// A queue between two unrelated clocks, of DEPTH words and an output register. All outputs come
// from registers. A place is free again about four clocks of each side after it was written, so
// DEPTH 16 passes a word on every clock of the slower side, and 2 or 4 suit a slow stream.
//
// It starts empty. To empty it again, hold both resets together for three clocks of each side;
// from the start of the first reset to the start of the second, the other side sees nonsense.
module dendra_dual_clock_fifo #(
  parameter WIDTH = 8,
  parameter DEPTH = 4  // a power of two, from 2
) (
  input  wire             in_clk_i,
  input  wire             in_rst_i,
  input  wire             in_valid_i,
  output wire             in_ready_o,
  input  wire [WIDTH-1:0] in_data_i,
  input  wire             out_clk_i,
  input  wire             out_rst_i,
  output wire             out_valid_o,
  input  wire             out_ready_i,
  output wire [WIDTH-1:0] out_data_o
);
  // A pointer counts two laps of the memory, in Gray code alone: no binary twin, no adder.
  localparam ADDRESS_W = $clog2(DEPTH);
  localparam [ADDRESS_W:0] LAP = 3 << (ADDRESS_W - 1);  // the bits that one lap inverts

  generate
    if (DEPTH < 2 || DEPTH != 1 << ADDRESS_W) begin : g_refuse
      DEPTH_must_be_a_power_of_two refuse ();
    end
  endgenerate

  // A step inverts the lowest bit at which the binary count has a 0, or else the top bit.
  function [ADDRESS_W:0] successor(input [ADDRESS_W:0] pointer);
    integer place;
    reg carry, binary;
    begin
      carry = 1'b1;
      for (place = 0; place <= ADDRESS_W; place = place + 1) begin
        binary       = place < ADDRESS_W && ^(pointer >> place);
        successor[place] = pointer[place] ^ (carry && !binary);
        carry        = carry && binary;
      end
    end
  endfunction

  function [ADDRESS_W-1:0] address(input [ADDRESS_W:0] pointer);
    address = pointer[ADDRESS_W-1:0] ^ (LAP[ADDRESS_W-1:0] & {ADDRESS_W{pointer[ADDRESS_W]}});
  endfunction

`ifdef YOSYS
  (* ram_style = DEPTH <= 8 ? "logic" : "auto" *)  // so few words are not worth a block RAM
`endif
  reg [WIDTH-1:0] words[0:DEPTH-1];
  reg [ADDRESS_W:0] write_q, read_q;
  initial {write_q, read_q} = 0;
  wire [ADDRESS_W:0] write_seen, read_seen;  // as the other side sees them

  dendra_sync #(.WIDTH(ADDRESS_W + 1)) write_sync (
    .clk_i(out_clk_i), .async_i(write_q), .sync_o(write_seen));
  dendra_sync #(.WIDTH(ADDRESS_W + 1)) read_sync (
    .clk_i(in_clk_i), .async_i(read_q), .sync_o(read_seen));

  reg room_q;
  initial room_q = 0;
  wire push = in_valid_i && room_q;
  wire [ADDRESS_W:0] write_next = successor(write_q);
  wire [ADDRESS_W:0] write_limit = read_seen ^ LAP;

  always @(posedge in_clk_i) begin
    // Writing a free place does no harm, and keeps in_valid_i off the write enables.
    if (room_q) words[address(write_q)] <= in_data_i;
    write_q <= in_rst_i ? 0 : push ? write_next : write_q;
    room_q  <= !in_rst_i && (push ? write_next != write_limit : write_q != write_limit);
  end

  reg stored_q, out_valid_q;
  reg [WIDTH-1:0] out_data_q;
  initial {stored_q, out_valid_q} = 0;
  wire advance = !out_valid_q || out_ready_i;
  wire pop = stored_q && advance;
  wire [ADDRESS_W:0] read_next = successor(read_q);

  always @(posedge out_clk_i) begin
    if (advance) out_data_q <= words[address(read_q)];
    read_q      <= out_rst_i ? 0 : pop ? read_next : read_q;
    stored_q    <= !out_rst_i && (pop ? read_next != write_seen : read_q != write_seen);
    out_valid_q <= !out_rst_i && (stored_q || !advance);
  end

  assign in_ready_o  = room_q;
  assign out_valid_o = out_valid_q;
  assign out_data_o  = out_data_q;

`ifdef PROVE_dendra_dual_clock_fifo
  // From power-up, for any order of the two clocks' edges.
  wire [ADDRESS_W+1:0] pushed, held, watched;
  wire [ADDRESS_W+1:0] stored = held - out_valid_q;
  wire waits;
  wire [WIDTH-1:0] word;

  queue_rules #(.WIDTH(WIDTH), .COUNT_W(ADDRESS_W + 2)) rules (
    .in_clk_i(in_clk_i), .out_clk_i(out_clk_i), .rst_i(1'b0),
    .in_valid_i(in_valid_i), .in_ready_i(in_ready_o), .in_data_i(in_data_i),
    .out_valid_i(out_valid_o), .out_ready_i(out_ready_i), .out_data_i(out_data_o),
    .pushed_o(pushed), .held_o(held), .watched_o(watched), .inside_o(waits), .word_o(word));

  function [ADDRESS_W:0] gray(input [ADDRESS_W:0] count);
    gray = count ^ count >> 1;
  endfunction

  // How many steps the second pointer is behind the first.
  function [ADDRESS_W:0] lag(input [ADDRESS_W:0] first, input [ADDRESS_W:0] second);
    integer place;
    reg [ADDRESS_W:0] first_count, second_count;
    begin
      for (place = 0; place <= ADDRESS_W; place = place + 1)
        {first_count[place], second_count[place]} = {^(first >> place), ^(second >> place)};
      lag = first_count - second_count;
    end
  endfunction

  // Flattening joins these to the synchronisers' first registers, whose initial value they repeat.
  (* hierconn, init = {ADDRESS_W + 1{1'b0}} *)
  wire [ADDRESS_W:0] \write_sync.caught_q , \read_sync.caught_q ;

  always @* begin
    assume (!in_rst_i && !out_rst_i);
    assert (write_q == gray(pushed) && stored == lag(write_q, read_q));
    // Each side's view of the other is old, never ahead.
    assert (lag(write_q, \write_sync.caught_q ) <= lag(write_q, write_seen));
    assert (lag(write_q, write_seen) + stored_q <= stored);
    assert (stored <= lag(write_q, \read_sync.caught_q ));
    assert (lag(write_q, \read_sync.caught_q ) <= lag(write_q, read_seen));
    assert (lag(write_q, read_seen) + room_q <= DEPTH);
    if (waits) assert (words[address(gray(watched))] == word);
  end
`endif
endmodule
`default_nettype wire
