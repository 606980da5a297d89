`default_nettype none
// A classic Wishbone slave in front of dendra_registers. It acknowledges every access in the next
// clock, unless the master has given up by then. Its one register clears itself, and needs no reset.
module dendra_wishbone (
  input  wire        clk_i,

  input  wire        wb_cyc_i,
  input  wire        wb_stb_i,
  input  wire        wb_we_i,
  input  wire [ 3:0] wb_adr_i,  // of a word
  input  wire [ 3:0] wb_sel_i,
  input  wire [31:0] wb_dat_i,
  output wire [31:0] wb_dat_o,
  output wire        wb_ack_o,

  output wire        access_o,
  output wire        write_o,
  output wire        whole_o,
  output wire [ 3:0] address_o,
  output wire [31:0] data_o,
  input  wire [31:0] data_i
);
  reg done_q;
  initial done_q = 1'b0;
  wire asked = wb_cyc_i && wb_stb_i;

  always @(posedge clk_i) done_q <= access_o;

  assign access_o  = asked && !done_q;
  assign write_o   = wb_we_i;
  assign whole_o   = &wb_sel_i;
  assign address_o = wb_adr_i;
  assign data_o    = wb_dat_i;
  assign wb_dat_o  = data_i;
  assign wb_ack_o  = asked && done_q;

`ifdef PROVE_dendra_wishbone
  reg waited_q = 1'b0, acknowledged_q = 1'b0;
  always @(posedge clk_i) {waited_q, acknowledged_q} <= {asked && !wb_ack_o, wb_ack_o};
  always @* begin
    if (asked && waited_q) assert (wb_ack_o);
    if (wb_ack_o) assert (asked && !access_o && !acknowledged_q && waited_q);
  end
`endif
endmodule
`default_nettype wire
