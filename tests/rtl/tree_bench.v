`default_nettype none
`include "dendra_tree_defs.vh"
// The tree engine's ports under gaps, stalls and resets. Class c scores 4 * code[c] - 510.
module tree_bench;
  parameter LANES = 4;
  localparam ROW_SIZE = 2, SETTLE = 100 + 40 * LANES;
  localparam [31:0] ROOT = `TREE_TARGET_SCORE << `TREE_TARGET_AT | 8 << `TREE_SHIFT_AT;

  reg        clk = 1'b0, rst = 1'b0;
  reg        weights_valid = 1'b0, rows_valid = 1'b0, rows_last = 1'b0, answers_ready = 1'b0;
  reg  [7:0] data;
  wire       rows_ready, answers_valid, answers_last;
  wire [7:0] answers_data;

  dendra_tree #(.LANES(LANES), .DEPTH(16), .FEATURES(2), .CLASSES(2)) engine (
    .clk_i(clk), .rst_i(rst),
    .weights_valid_i(weights_valid), .weights_data_i(data),
    .rows_valid_i(rows_valid), .rows_ready_o(rows_ready), .rows_data_i(data),
    .rows_last_i(rows_last), .hurry_i(1'b0),
    .answers_valid_o(answers_valid), .answers_ready_i(answers_ready),
    .answers_data_o(answers_data), .answers_last_o(answers_last));

  always #1 clk = !clk;

  integer   seed = 1, sent = 0, received = 0, stall = 1;
  reg [7:0] codes[0:65535];

  function chance(input integer one_in);
    chance = $unsigned($random(seed)) % one_in == 0;
  endfunction

  task require(input holds, input [8*48-1:0] what);
    if (holds !== 1'b1) $fatal(1, "%0s, at answer byte %0d", what, received);
  endtask

  wire [7:0]  first = codes[received/4*ROW_SIZE], second = codes[received/4*ROW_SIZE+1];
  wire [22:0] score = 4 * (second > first ? second : first) - 510;
  wire [31:0] wanted = {1'b1, score, 7'd0, second > first};

  always @(posedge clk) begin
    answers_ready <= chance(stall);
    if (answers_valid && answers_ready && !rst) begin
      require(received / 4 < sent / ROW_SIZE, "an answer has no row");
      require(answers_data == wanted[received%4*8+:8], "an answer is wrong");
      require(answers_last == (received % 4 == 3), "an answer's end is wrong");
      received <= received + 1;
    end
  end

  task send_record(input [23:0] address, input [31:0] word, input integer bytes);
    integer i;
    for (i = 0; i < bytes; i = i + 1) begin
      weights_valid <= 1'b1;
      data          <= {address, word} >> 8 * i;
      @(posedge clk);
      weights_valid <= 1'b0;
    end
  endtask

  task send_code(input last);
    begin
      codes[sent] = $random(seed);
      {rows_valid, rows_last, data} <= {1'b1, last, codes[sent]};
      @(posedge clk) while (!rows_ready) @(posedge clk);
      rows_valid <= 1'b0;
      sent = sent + 1;
    end
  endtask

  task reset;
    begin
      rst <= 1'b1;
      @(posedge clk) rst <= 1'b0;
      sent = 0;
      received <= 0;
    end
  endtask

  task expect_answers(input integer rows, input [8*48-1:0] otherwise);
    begin
      stall = 1;
      repeat (SETTLE) @(posedge clk);
      require(received == 4 * rows, otherwise);
    end
  endtask

  integer c, round;
  initial begin
    reset;
    for (c = 0; c < 16 * `TREE_STEP_WORDS; c = c + 1)
      case (c % `TREE_STEP_WORDS)
        0: send_record(c, ROOT | c / `TREE_STEP_WORDS % 2, 7);
        2: send_record(c, 1024 << 16, 7);
        default: send_record(c, 0, 7);
      endcase
    send_record(2, 0, 6);
    reset;
    send_record(1 << `TREE_SETTINGS_BIT, ROW_SIZE - 1 | 1 << `TREE_LAST_CLASS_AT, 7);

    repeat (LANES * ROW_SIZE - 1) send_code(0);
    expect_answers(0, "a short batch did not wait");
    send_code(0);
    expect_answers(LANES, "a full batch waited");

    for (round = 0; round < 30; round = round + 1) begin
      stall = 1 + round % 3 * 3;
      repeat (round * LANES / 2) begin
        while (round % 2 && !chance(4)) @(posedge clk);
        send_code(sent % ROW_SIZE == ROW_SIZE - 1 && chance(5));
      end
      if (round % 4 == 3) reset;
      while (sent % ROW_SIZE != ROW_SIZE - 1) send_code(0);
      send_code(1);
      send_code(0);
      expect_answers(sent / ROW_SIZE, "half a row held up the whole ones");
    end
    $display("tree engine, %0d lanes: passed", LANES);
    $finish;
  end

  initial #400000 $fatal(1, "the engine hangs");
endmodule
`default_nettype wire
