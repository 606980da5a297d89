`default_nettype none
// Stands in for the array in the link's tests: rows and answers of any size, at any speed.
// A weight record is an address and a byte for a table. The table's first bytes set the sizes and
// the pause before an answer; byte n of an answer is the table at the row's hash plus n, XORed
// with the hash's high byte.
module dendra_array #(
  /* verilator lint_off UNUSEDPARAM */
  parameter CELLS = 1, LANES = 1, DEPTH = 1, FEATURES = 1, CLASSES = 1
  /* verilator lint_on UNUSEDPARAM */
) (
  input  wire       clk_i,
  input  wire       rst_i,
  output wire       idle_o,
  output wire       loaded_o,
  output wire       mid_row_o,
  input  wire       hurry_i,
  input  wire       weights_valid_i,
  input  wire [7:0] weights_data_i,
  input  wire       rows_valid_i,
  output wire       rows_ready_o,
  input  wire [7:0] rows_data_i,
  input  wire       rows_last_i,
  output wire       answers_valid_o,
  input  wire       answers_ready_i,
  output wire [7:0] answers_data_o,
  output wire       answers_last_o
);
  localparam [1:0] READ = 0, PAUSE = 1, ANSWER = 2;

  reg [7:0] table_q[0:255];
  reg [7:0] address_q;
  reg addressed_q;
  reg [1:0] phase_q;
  reg [15:0] count_q, hash_q;

  wire [15:0] length = phase_q == READ  ? {table_q[1], table_q[0]} :
                       phase_q == PAUSE ? {table_q[3], table_q[2]} : {table_q[5], table_q[4]};
  wire step = phase_q == READ ? rows_valid_i : phase_q == PAUSE || answers_ready_i;
  wire ending = count_q + 1'b1 == length;
  wire [7:0] index = hash_q[7:0] + count_q[7:0];
  wire unused = rows_last_i || hurry_i;

  assign {idle_o, loaded_o, mid_row_o} = 0;
  assign rows_ready_o    = phase_q == READ;
  assign answers_valid_o = phase_q == ANSWER;
  assign answers_data_o  = table_q[index] ^ hash_q[15:8];
  assign answers_last_o  = ending;

  always @(posedge clk_i) begin
    if (weights_valid_i) begin
      if (addressed_q) table_q[address_q] <= weights_data_i;
      address_q   <= weights_data_i;
      addressed_q <= !addressed_q;
    end
    if (step) begin
      if (phase_q == READ)
        hash_q <= (count_q == 0 ? 16'd0 : hash_q * 16'd259) + {8'd0, rows_data_i};
      count_q <= ending ? 16'd0 : count_q + 1'b1;
      if (ending) phase_q <= phase_q == ANSWER ? READ : phase_q + 1'b1;
    end
    if (rst_i) {addressed_q, phase_q, count_q} <= 0;
  end
endmodule
`default_nettype wire
