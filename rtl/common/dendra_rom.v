`default_nettype none
// Sends the bytes of a hexadecimal file as one packet, after each reset that finds it unsent.
// It loads dendra_core from the bitstream, at a byte a clock.
module dendra_rom #(
  parameter FILE  = "",
  parameter BYTES = 2
) (
  input  wire       clk_i,
  input  wire       rst_i,
  output wire       m_axis_tvalid,
  input  wire       m_axis_tready,
  output wire [7:0] m_axis_tdata,
  output wire       m_axis_tlast,
  output wire       done_o
);
  localparam ADDRESS_W = $clog2(BYTES);
  localparam LAST = BYTES - 1;

  reg [7:0] bytes[0:LAST];
  initial if (FILE != "") $readmemh(FILE, bytes);

  reg [ADDRESS_W-1:0] address_q;
  reg [7:0] data_q;
  reg valid_q, last_q, done_q;
  initial {address_q, valid_q, last_q, done_q} = 0;

  wire advance = !valid_q || m_axis_tready;

  always @(posedge clk_i) begin
    if (advance && !last_q) begin
      data_q    <= bytes[address_q];
      address_q <= address_q + 1'b1;
      last_q    <= address_q == LAST[ADDRESS_W-1:0];
    end
    if (advance) valid_q <= !last_q;
    if (advance && last_q && !rst_i) done_q <= 1'b1;
    if (rst_i && !done_q) {address_q, valid_q, last_q} <= 0;
  end

  assign m_axis_tvalid = valid_q;
  assign m_axis_tdata  = data_q;
  assign m_axis_tlast  = last_q;
  assign done_o        = done_q;

`ifdef PROVE_dendra_rom
  stream_rules #(.WIDTH(9)) rules (
    .clk_i(clk_i), .rst_i(rst_i),
    .valid_i(m_axis_tvalid), .ready_i(m_axis_tready), .data_i({m_axis_tlast, m_axis_tdata}));

  always @* begin
    if (done_q) assert (last_q && !valid_q);
    if (last_q) assert (valid_q || done_q);
  end
`endif
endmodule
`default_nettype wire
