`default_nettype none
`include "dendra_front.vh"
// Turns a stream of samples into a row for each window. It keeps the program at the head of an
// image, and takes no samples until that is whole. It goes on taking them while it computes, and
// holds them back only when its ring is full, so it never drops one. After an image with no
// program, values pass through it as they are.
module dendra_front #(
  parameter VALUES  = 2048,  // in the ring: a window, and what arrives while that is computed
  parameter PROGRAM = 512    // words
) (
  input  wire        clk_i,
  input  wire        rst_i,  // drops the samples, and keeps the program

  input  wire        image_valid_i,
  input  wire [ 7:0] image_data_i,
  input  wire        image_ended_i,
  output wire        rest_valid_o,  // this byte of the image follows the program

  input  wire        samples_valid_i,
  output wire        samples_ready_o,
  input  wire [15:0] samples_data_i,  // each channel's value in turn
  input  wire        samples_last_i,  // ends a recording

  output wire        values_valid_o,
  input  wire        values_ready_i,
  output wire [15:0] values_data_o,
  output wire        values_last_o
);
  localparam ADDRESS_W = $clog2(VALUES), PC_W = $clog2(PROGRAM);

  generate
    if (VALUES < `FRONT_MIN_VALUES || VALUES > `FRONT_MAX_VALUES || VALUES != 1 << ADDRESS_W)
    begin : g_refuse
      FRONT_must_be_0_or_a_power_of_two_from_256_to_32768 refuse ();
    end
  endgenerate

  wire loaded, bypassed;
  wire [15:0] window, hop, channels;
  wire [PC_W-1:0] pc;
  wire [`FRONT_FINAL_BIT:0] word;

  dendra_front_program #(.WORDS(PROGRAM)) store (
    .clk_i(clk_i), .rst_i(rst_i || image_ended_i),
    .image_valid_i(image_valid_i), .image_data_i(image_data_i), .rest_valid_o(rest_valid_o),
    .loaded_o(loaded), .bypassed_o(bypassed),
    .window_o(window), .hop_o(hop), .channels_o(channels), .pc_i(pc), .word_o(word));

  wire stop = rst_i || !loaded;
  wire window_whole, window_done, samples_room, reads, feature_begins, row_ends;
  wire relative, pooled_valid, column_valid;
  wire term_subtracts, term_pools, term_ends;
  wire [ADDRESS_W-1:0] window_start, address;
  wire [15:0] value, pooled, column;
  wire [4:0] shift;
  wire [2:0] pool, term_weight;

  assign samples_ready_o = bypassed ? values_ready_i : samples_room && !stop;
  assign values_valid_o  = bypassed ? samples_valid_i : column_valid;
  assign values_data_o   = bypassed ? samples_data_i : column;
  assign values_last_o   = bypassed ? samples_last_i : row_ends;

  dendra_front_ring #(.VALUES(VALUES)) ring (
    .clk_i(clk_i), .rst_i(stop), .window_i(window), .hop_i(hop),
    .in_valid_i(samples_valid_i), .in_ready_o(samples_room), .in_data_i(samples_data_i),
    .in_last_i(samples_last_i),
    .whole_o(window_whole), .start_o(window_start), .done_i(window_done),
    .read_i(reads), .address_i(address), .value_o(value));

  dendra_front_taps #(.ADDRESS_W(ADDRESS_W), .PC_W(PC_W)) taps (
    .clk_i(clk_i), .rst_i(stop), .pc_o(pc), .word_i(word), .channels_i(channels),
    .whole_i(window_whole), .start_i(window_start), .done_o(window_done),
    .read_o(reads), .address_o(address),
    .begins_o(feature_begins), .pool_o(pool), .shift_o(shift), .relative_o(relative),
    .final_o(row_ends), .taken_i(column_valid && values_ready_i),
    .weight_o(term_weight), .subtracts_o(term_subtracts), .pools_o(term_pools),
    .ends_o(term_ends));

  dendra_front_pool pooling (
    .clk_i(clk_i), .rst_i(stop), .begins_i(feature_begins), .pool_i(pool), .shift_i(shift),
    .value_i(value), .weight_i(term_weight), .subtracts_i(term_subtracts), .pools_i(term_pools),
    .ends_i(term_ends), .out_valid_o(pooled_valid), .out_data_o(pooled));

  dendra_front_relative relating (
    .clk_i(clk_i), .rst_i(stop),
    .in_valid_i(pooled_valid), .in_data_i(pooled), .relative_i(relative),
    .out_valid_o(column_valid), .out_ready_i(values_ready_i), .out_data_o(column));
endmodule
`default_nettype wire
