`default_nettype none
// Drives dendra_array from files, with gaps and stalls, and prints each byte of its answers.
// Before the rows that count, a reset cuts some others short.
module array_bench;
  parameter CELLS = 8, LANES = 3, DEPTH = 64, FEATURES = 8, CLASSES = 4;
  localparam PATIENCE = 3000, RUN_CLOCKS = DEPTH < 128 ? DEPTH : 128;

  reg        clk = 0, rst = 1;
  reg        weights_valid = 0, rows_valid = 0, rows_last = 0, answers_ready = 0, listening = 0;
  reg  [7:0] data;
  wire [7:0] answer;
  wire       rows_ready, answers_valid, answers_last;

  dendra_array #(
    .CELLS(CELLS), .LANES(LANES), .DEPTH(DEPTH), .FEATURES(FEATURES), .CLASSES(CLASSES)
  ) array (
    .clk_i(clk), .rst_i(rst), .weights_valid_i(weights_valid), .weights_data_i(data),
    .rows_valid_i(rows_valid), .rows_ready_o(rows_ready), .rows_data_i(data),
    .rows_last_i(rows_last), .hurry_i(1'b0),
    .answers_valid_o(answers_valid), .answers_ready_i(answers_ready),
    .answers_data_o(answer), .answers_last_o(answers_last));

  reg [8*256-1:0] path;
  integer file, seed, pauses, weight_size, row_size, row_count, answered = 0, idle = 0, n;

  function pause(input unused);
    pause = {$random(seed)} % 8 < pauses;
  endfunction

  task send(input is_weight, input [7:0] value, input last);
    begin
      while (pause(0)) @(posedge clk);
      {weights_valid, rows_valid, data, rows_last} <= {is_weight, !is_weight, value, last};
      @(posedge clk);
      while (!is_weight && !rows_ready) @(posedge clk);
      {weights_valid, rows_valid, data, rows_last} <= {2'b00, 9'bx};
    end
  endtask

  task reset;
    begin
      rst <= 1;
      @(posedge clk) rst <= 0;
    end
  endtask

  always #1 clk = !clk;

  always @(posedge clk) begin
    answers_ready <= !pause(0) && (pauses < 4 || $time % 1024 > 512);
    idle <= weights_valid || answers_valid === 1 ? 0 : idle + 1;
    if (listening && answers_valid !== 0 && answers_ready) begin
      $display("%h %b", answer, answers_last);
      answered <= answered + answers_last;
    end
    if (idle == PATIENCE) $finish;
  end

  initial begin
    if (!$value$plusargs("input=%s", path)) $finish;
    file = $fopen(path, "rb");
    n = $fscanf(file, "%d %d %d %d %d:", seed, pauses, weight_size, row_size, row_count);
    repeat (2) reset;
    repeat (weight_size) send(1, $fgetc(file), 0);
    repeat (1 + {$random(seed)} % (2 * LANES * row_size)) send(0, $random(seed), 1);
    repeat ({$random(seed)} % RUN_CLOCKS) @(posedge clk);
    reset;
    listening <= 1;
    for (n = 1; n <= row_count * row_size; n = n + 1)
      send(0, $fgetc(file), n == row_count * row_size || n % row_size == 0 && pause(0));
    wait (answered == row_count);
    repeat (RUN_CLOCKS) @(posedge clk);
    $finish;
  end
endmodule
`default_nettype wire
