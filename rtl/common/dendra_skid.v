`default_nettype none
// Cuts every timing path of a stream: valid, data and ready all come from registers.
// It passes a word a clock, one clock late.
module dendra_skid #(
  parameter WIDTH = 8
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
  reg             out_valid_q;
  reg [WIDTH-1:0] out_data_q;
  reg             spare_free_q;
  reg [WIDTH-1:0] spare_data_q;  // catches the word that is on its way when the output stalls
  initial out_valid_q = 0;
  initial spare_free_q = 1'b1;

  wire advance = !out_valid_q || out_ready_i;
  wire offered = in_valid_i || !spare_free_q;

  always @(posedge clk_i) begin
    if (spare_free_q) spare_data_q <= in_data_i;
    if (advance) out_data_q <= spare_free_q ? in_data_i : spare_data_q;
    out_valid_q  <= !rst_i && (offered || !advance);
    spare_free_q <= rst_i || advance || !offered;
  end

  assign in_ready_o  = spare_free_q;
  assign out_valid_o = out_valid_q;
  assign out_data_o  = out_data_q;

`ifdef PROVE_dendra_skid
  wire [1:0] held;
  wire waits;
  wire [WIDTH-1:0] word;

  queue_rules #(.WIDTH(WIDTH), .COUNT_W(2)) rules (
    .in_clk_i(clk_i), .out_clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_i(in_ready_o), .in_data_i(in_data_i),
    .out_valid_i(out_valid_o), .out_ready_i(out_ready_i), .out_data_i(out_data_o),
    .held_o(held), .inside_o(waits), .word_o(word));

  always @* begin
    assert (out_valid_q == (held != 0) && spare_free_q == (held != 2) && held != 3);
    if (waits) assert (spare_data_q == word);
  end
`endif
endmodule
`default_nettype wire
