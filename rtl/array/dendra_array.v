`default_nettype none
`include "dendra_array_defs.vh"
`include "dendra_control.vh"
// The dendrite engine. LANES rows meet the same program, a slot of CELLS pairs a clock, while the
// next rows load and the last answers leave. docs/architecture.md has the formats and the timing,
// and dendra_control.vh the stages.
module dendra_array #(
  parameter CELLS    = 8,    // in a lane's ring: 1, 2, 4 or 8
  parameter LANES    = 16,   // 1 to 256
  parameter DEPTH    = 512,  // slots: a power of two, at least 32
  parameter FEATURES = 128,  // of a row: a power of two, 8 to 32768
  parameter CLASSES  = 128   // 2 to 256
) (
  // dendra_engine describes the ports.
  input  wire       clk_i,
  input  wire       rst_i,
  output wire       idle_o,

  input  wire       weights_valid_i,
  input  wire [7:0] weights_data_i,
  output wire       loaded_o,

  input  wire       rows_valid_i,
  output wire       rows_ready_o,
  input  wire [7:0] rows_data_i,
  input  wire       rows_last_i,
  input  wire       hurry_i,
  output wire       mid_row_o,

  output wire       answers_valid_o,
  input  wire       answers_ready_i,
  output wire [7:0] answers_data_o,
  output wire       answers_last_o
);
  function integer larger(input integer a, input integer b);
    larger = a > b ? a : b;
  endfunction

  function integer smaller(input integer a, input integer b);
    smaller = a < b ? a : b;
  endfunction

  localparam LANE_W    = larger($clog2(LANES), 2);
  localparam FEATURE_W = $clog2(FEATURES);
  localparam CLASS_W   = $clog2(CLASSES);
  localparam TOTAL_W   = CELLS * DEPTH > `ARRAY_NARROW_PAIRS ? `ARRAY_WIDE_BITS
                                                             : `ARRAY_NARROW_BITS;
  localparam RESULT_W  = CLASS_W + TOTAL_W;
  localparam WORDS     = smaller(DEPTH / `ARRAY_SLOTS_PER_WORD, `ARRAY_WORD_LIMIT);
  localparam WORD_W    = $clog2(larger(WORDS, larger(CLASSES, LANES)));
  localparam LEAN      = CELLS <= `ARRAY_LEAN_CELLS ? 1 : 0;

  // A group is as many lanes as one register can drive. The more groups there are, the farther
  // they lie from the program, so relays carry the broadcast to them and the results back.
  localparam GROUP_CELLS = 64;
  localparam GROUP_LANES = GROUP_CELLS / CELLS;
  localparam GROUPS      = (LANES + GROUP_LANES - 1) / GROUP_LANES;
  localparam RELAYS      = GROUPS > 8 ? 2 : GROUPS > 2 ? 1 : 0;

  // Clocks from a feature's address to its code. The rows' memory takes one. A fast array has a
  // register on each side of that, and one with relays a second after it.
  localparam CODE_DELAY = RELAYS != 0 ? 4 : LEAN != 0 ? 1 : 3;

  // From one run's last total to the earliest first total of the next, in clocks. The run is over
  // in stage 4, and then the handshake, the program's memory and the first four stages take these.
  localparam TURN_CLOCKS    = 7;
  localparam RESTART_CLOCKS = TURN_CLOCKS + CODE_DELAY + CELLS;

  generate
    if (`ARRAY_MAX_CELLS % CELLS != 0 || LANES < 1 || LANES > `ARRAY_MAX_LANES ||
        DEPTH < `ARRAY_MIN_DEPTH || DEPTH > `ARRAY_MAX_DEPTH || DEPTH != 1 << $clog2(DEPTH) ||
        FEATURES < `ARRAY_MIN_FEATURES || FEATURES > `ARRAY_MAX_FEATURES ||
        FEATURES != 1 << FEATURE_W ||
        CLASSES < `ARRAY_MIN_CLASSES || CLASSES > `ARRAY_MAX_CLASSES) begin : impossible_shape
      dendra_array_parameter_out_of_range stop ();
    end
  endgenerate

  wire flush, room, free, offer, start, running, awaited, read_page;
  wire [8*`ARRAY_MODE_BYTES-1:0] mode;
  wire [7:0]                     flags;
  wire [FEATURE_W-1:0]           feature;
  wire [8*CELLS-1:0]             s0_centres;
  wire [10*CELLS-1:0]            s1_radii;

  wire totals = mode[8*`ARRAY_MODE_FORM+`ARRAY_FORM_TOTALS];
  wire number = mode[8*`ARRAY_MODE_FORM+`ARRAY_FORM_NUMBER];
  wire [8*`ARRAY_MODE_BYTES-1:0] unused_mode_padding = mode;

  assign idle_o = ~running & ~awaited;

  dendra_program #(
    .CELLS(CELLS), .SLOT_W($clog2(DEPTH)), .FEATURE_W(FEATURE_W), .PAIR_DELAY(CODE_DELAY - 1)
  ) weights (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .weights_valid_i(weights_valid_i),
    .weights_data_i (weights_data_i),
    .flush_o        (flush),
    .mode_o         (mode),
    .loaded_o       (loaded_o),
    .start_i        (start),
    .running_i      (running),
    .flags_o        (flags),
    .feature_o      (feature),
    .s0_centres_o   (s0_centres),
    .s1_radii_o     (s1_radii)
  );

  wire [LANES-1:0]   write;
  wire [FEATURE_W:0] write_address;
  wire [7:0]         write_code;
  wire [LANE_W-1:0]  offer_last_lane;

  dendra_rows #(.LANES(LANES), .LANE_W(LANE_W), .FEATURE_W(FEATURE_W)) rows (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .flush_i          (flush),
    .row_start_i      (mode[8*`ARRAY_MODE_ROW_START+:FEATURE_W+1]),
    .last_lane_i      (mode[8*`ARRAY_MODE_LAST_LANE+:LANE_W]),
    .rows_valid_i     (rows_valid_i),
    .rows_ready_o     (rows_ready_o),
    .rows_data_i      (rows_data_i),
    .rows_last_i      (rows_last_i),
    .hurry_i          (hurry_i),
    .mid_row_o        (mid_row_o),
    .write_o          (write),
    .write_address_o  (write_address),
    .write_code_o     (write_code),
    .free_i           (free),
    .offer_o          (offer),
    .offer_last_lane_o(offer_last_lane),
    .start_i          (start),
    .read_page_o      (read_page)
  );

  wire [`CONTROL_BITS-1:0] control;
  wire [CLASS_W-1:0]       s8_class;
  wire                     s7_launch, s8_drain, s8_ends_row, s8_ends_batch;

  dendra_sequencer #(
    .LANE_W(LANE_W), .CLASS_W(CLASS_W), .FLAG_DELAY(CODE_DELAY - 1),
    .OVERLAP(LANES < RESTART_CLOCKS ? 1 : 0)
  ) sequencer (
    .clk_i            (clk_i),
    .flush_i          (flush),
    .totals_i         (totals),
    .number_i         (number),
    .room_i           (room),
    .free_o           (free),
    .offer_i          (offer),
    .offer_last_lane_i(offer_last_lane),
    .start_o          (start),
    .running_o        (running),
    .flags_i          (flags),
    .s0_centre_i      (s0_centres[8*(CELLS-1)+:4]),
    .s1_radius_i      (s1_radii[8*(CELLS-1)+:4]),
    .control_o        (control),
    .s8_class_o       (s8_class),
    .s7_launch_o      (s7_launch),
    .s8_drain_o       (s8_drain),
    .s8_ends_row_o    (s8_ends_row),
    .s8_ends_batch_o  (s8_ends_batch)
  );

  wire [RESULT_W-1:0] result;

  dendra_lanes #(
    .CELLS(CELLS), .LANES(LANES), .GROUP_LANES(GROUP_LANES), .ADDRESS_W(FEATURE_W + 1),
    .CLASS_W(CLASS_W), .TOTAL_W(TOTAL_W), .LEAN(LEAN), .RELAYS(RELAYS), .CODE_DELAY(CODE_DELAY)
  ) lanes (
    .clk_i          (clk_i),
    .write_i        (write),
    .write_address_i(write_address),
    .write_code_i   (write_code),
    .feature_i      ({read_page, feature}),
    .s0_centres_i   (s0_centres),
    .s1_radii_i     (s1_radii),
    .control_i      (control),
    .s8_class_i     (s8_class),
    .result_o       (result)
  );

  wire                stored, next_word, next_page;
  wire [RESULT_W+1:0] word;

  dendra_results #(
    .CLASS_W(CLASS_W), .RESULT_W(RESULT_W), .WORD_W(WORD_W), .RELAYS(RELAYS)
  ) results (
    .clk_i          (clk_i),
    .flush_i        (flush),
    .totals_i       (totals),
    .last_word_i    (mode[8*`ARRAY_MODE_LAST_WORD+:CLASS_W]),
    .start_i        (start),
    .room_o         (room),
    .awaited_o      (awaited),
    .s8_class_i     (s8_class),
    .s7_launch_i    (s7_launch),
    .s8_drain_i     (s8_drain),
    .s8_ends_row_i  (s8_ends_row),
    .s8_ends_batch_i(s8_ends_batch),
    .result_i       (result),
    .stored_o       (stored),
    .next_word_i    (next_word),
    .next_page_i    (next_page),
    .word_o         (word)
  );

  dendra_answers #(
    .CLASS_W(CLASS_W), .TOTAL_W(TOTAL_W), .WORD_DELAY(CODE_DELAY > 1 ? 1 : 0)
  ) answers (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .flush_i        (flush),
    .totals_i       (totals),
    .strict_i       (mode[8*`ARRAY_MODE_FORM+`ARRAY_FORM_STRICT]),
    .number_i       (number),
    .offset_i       (mode[8*`ARRAY_MODE_OFFSET+:TOTAL_W+2]),
    .stored_i       (stored),
    .next_word_o    (next_word),
    .next_page_o    (next_page),
    .word_i         (word),
    .answers_valid_o(answers_valid_o),
    .answers_ready_i(answers_ready_i),
    .answers_data_o (answers_data_o),
    .answers_last_o (answers_last_o)
  );
endmodule
`default_nettype wire
