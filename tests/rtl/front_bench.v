// The front end alone. It plays the steps of +steps=FILE, with random gaps and stalls, and prints
// each value that comes out. A step is a kind and a number, both in hexadecimal.
module front_bench;
  parameter VALUES = 256;
  localparam BYTE = 0, LAST_BYTE = 1, SAMPLE = 2, LAST_SAMPLE = 3, AWAIT = 4, RESET = 5;
  localparam PATIENCE = 200000;

  reg clk = 0, rst = 1, image_valid = 0, image_ended = 0;
  reg samples_valid = 0, samples_last = 0, values_ready = 0;
  reg [15:0] number;
  wire rest_valid, samples_ready, values_valid, values_last;
  wire [15:0] value;

  dendra_front #(.VALUES(VALUES)) front (
    .clk_i(clk), .rst_i(rst),
    .image_valid_i(image_valid), .image_data_i(number[7:0]), .image_ended_i(image_ended),
    .rest_valid_o(rest_valid),
    .samples_valid_i(samples_valid), .samples_ready_o(samples_ready), .samples_data_i(number),
    .samples_last_i(samples_last),
    .values_valid_o(values_valid), .values_ready_i(values_ready), .values_data_o(value),
    .values_last_o(values_last));

  always #1 clk = !clk;

  integer file, kind, given = 0, idle = 0, seed = 1;
  reg [8*256-1:0] path;

  always @(posedge clk) begin
    values_ready <= $random(seed) % 4 != 0;
    if (rest_valid) $display("rest %h", number[7:0]);
    if (values_valid && values_ready) begin
      $display("%s %h", values_last ? "last" : "more", value);
      given <= given + 1;
    end
    idle <= values_valid || samples_valid && samples_ready ? 0 : idle + 1;
    if (idle == PATIENCE) $finish;
  end

  initial begin
    if ($value$plusargs("steps=%s", path)) file = $fopen(path, "r");
    repeat (3) @(negedge clk);
    rst = 0;
    while ($fscanf(file, "%h %h", kind, number) == 2) begin
      image_valid   = kind == BYTE || kind == LAST_BYTE;
      samples_valid = kind == SAMPLE || kind == LAST_SAMPLE;
      samples_last  = kind == LAST_SAMPLE;
      rst           = kind == RESET;
      @(posedge clk);
      while (samples_valid && !samples_ready || kind == AWAIT && given < number) @(posedge clk);
      @(negedge clk) {image_valid, samples_valid, rst, image_ended} = kind == LAST_BYTE;
      while (image_ended || $random(seed) % 3 == 0) @(negedge clk) image_ended = 0;
    end
    repeat (100) @(negedge clk);
    $finish;
  end
endmodule
