// Sends the rows of +rows=FILE, in binary, to a model in logic, and prints each answer. It pauses
// at random, and first sends rows that a reset must drop.
module logic_bench;
  parameter ROW_BITS = 1;

  reg clk = 0, rst = 1, valid = 0;
  reg [ROW_BITS-1:0] row = 0, next;
  wire answered;
  wire [31:0] answer;
  reg [8*256-1:0] path;
  integer file, waiting = 0;

  dendra_model model (
    .clk_i(clk), .rst_i(rst), .valid_i(valid), .row_i(row), .valid_o(answered), .answer_o(answer));

  task tick;
    begin
      #1 clk = 1;
      #1 clk = 0;
    end
  endtask

  task tick_and_print;
    begin
      tick;
      if (answered) $display("%h", answer);
      waiting = waiting + valid - answered;
    end
  endtask

  initial begin
    if ($value$plusargs("rows=%s", path)) file = $fopen(path, "r");
    {rst, valid} = 2'b01;
    repeat (3) tick;
    rst = 1;
    tick;
    {rst, valid} = 2'b00;
    while ($fscanf(file, "%b", next) == 1) begin
      while ($random % 8 == 0) tick_and_print;
      {valid, row} = {1'b1, next};
      tick_and_print;
      valid = 0;
    end
    repeat (2000) if (waiting != 0) tick_and_print;
    $finish;
  end
endmodule
