`default_nettype none
`include "dendra_tree_defs.vh"
// Gathers weight records, and turns each into a word of the program or into the settings.
module dendra_tree_loader #(
  parameter ADDRESS_W = 11,
  parameter FEATURE_W = 7,
  parameter CLASS_W   = 7
) (
  input  wire                 clk_i,
  input  wire                 rst_i,
  input  wire                 valid_i,
  input  wire [7:0]           data_i,

  output wire                 word_valid_o,
  output wire [ADDRESS_W-1:0] word_address_o,
  output wire [31:0]          word_o,

  output reg  [FEATURE_W-1:0] last_feature_o,
  output reg  [CLASS_W-1:0]   last_class_o,
  output reg                  all_scores_o,
  output wire                 loaded_o  // the last byte ended the settings
);
  localparam BYTES = `TREE_WORD_BYTES + `TREE_ADDRESS_BYTES;

  reg [8*BYTES-1:0] record_q;
  reg [2:0]         count_q;
  reg               whole_q, loaded_q;
  initial {count_q, whole_q, loaded_q} = 0;

  wire final_byte = count_q == BYTES - 1;
  wire settings = record_q[32+`TREE_SETTINGS_BIT];

  always @(posedge clk_i) begin
    if (valid_i) begin
      record_q <= {data_i, record_q[8*BYTES-1:8]};
      count_q  <= final_byte ? 3'd0 : count_q + 3'd1;
    end
    whole_q <= valid_i && final_byte && !rst_i;
    if (rst_i) count_q <= 3'd0;

    if (valid_i && !rst_i) loaded_q <= 1'b0;
    else if (whole_q) loaded_q <= settings;

    if (whole_q && settings) begin
      last_feature_o <= record_q[`TREE_LAST_FEATURE_AT+:FEATURE_W];
      last_class_o   <= record_q[`TREE_LAST_CLASS_AT+:CLASS_W];
      all_scores_o   <= record_q[`TREE_ALL_SCORES_AT];
    end
  end

  assign loaded_o       = loaded_q;
  assign word_valid_o   = whole_q && !settings;
  assign word_address_o = record_q[32+:ADDRESS_W];
  assign word_o         = record_q[31:0];
endmodule
`default_nettype wire
