`default_nettype none
// An AXI4-Lite slave in front of dendra_registers. Reads and writes take turns, and neither waits
// for the other's response to be collected. Every response is OKAY.
module dendra_axi_lite (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        s_axil_awvalid,
  output wire        s_axil_awready,
  input  wire [ 5:0] s_axil_awaddr,
  input  wire        s_axil_wvalid,
  output wire        s_axil_wready,
  input  wire [31:0] s_axil_wdata,
  input  wire [ 3:0] s_axil_wstrb,
  output wire        s_axil_bvalid,
  input  wire        s_axil_bready,
  output wire [ 1:0] s_axil_bresp,
  input  wire        s_axil_arvalid,
  output wire        s_axil_arready,
  input  wire [ 5:0] s_axil_araddr,
  output wire        s_axil_rvalid,
  input  wire        s_axil_rready,
  output wire [31:0] s_axil_rdata,
  output wire [ 1:0] s_axil_rresp,

  output wire        access_o,
  output wire        write_o,
  output wire        whole_o,
  output wire [ 3:0] address_o,
  output wire [31:0] data_o,
  input  wire [31:0] data_i
);
  reg writing_q, reading_q, written_q, read_q;
  initial {writing_q, reading_q, written_q, read_q} = 0;

  wire [3:0] unused_bytes = {s_axil_awaddr[1:0], s_axil_araddr[1:0]};
  wire wants_write = s_axil_awvalid && s_axil_wvalid && !writing_q && !written_q;
  wire wants_read  = s_axil_arvalid && !reading_q && !read_q;

  always @(posedge clk_i) begin
    writing_q <= wants_write;
    reading_q <= wants_read && !wants_write;
    written_q <= writing_q || written_q && !s_axil_bready;
    read_q    <= reading_q || read_q && !s_axil_rready;
    if (rst_i) {writing_q, reading_q, written_q, read_q} <= 0;
  end

  assign s_axil_awready = writing_q;
  assign s_axil_wready  = writing_q;
  assign s_axil_bvalid  = written_q;
  assign s_axil_bresp   = 2'd0;
  assign s_axil_arready = reading_q;
  assign s_axil_rvalid  = read_q;
  assign s_axil_rdata   = data_i;
  assign s_axil_rresp   = 2'd0;

  assign access_o  = writing_q || reading_q;
  assign write_o   = writing_q;
  assign whole_o   = &s_axil_wstrb;
  assign address_o = writing_q ? s_axil_awaddr[5:2] : s_axil_araddr[5:2];
  assign data_o    = s_axil_wdata;

`ifdef PROVE_dendra_axi_lite
  stream_rules #(.WIDTH(2)) write_responses (
    .clk_i(clk_i), .rst_i(rst_i), .valid_i(written_q), .ready_i(s_axil_bready), .data_i(s_axil_bresp));
  stream_rules #(.WIDTH(2)) read_responses (
    .clk_i(clk_i), .rst_i(rst_i), .valid_i(read_q), .ready_i(s_axil_rready), .data_i(s_axil_rresp));

  // The clocks that a request has waited while its last response was not in the way, and whether
  // one was taken in the clock before.
  reg [1:0] write_wait_q = 0, read_wait_q = 0;
  reg write_taken_q = 1'b0, read_taken_q = 1'b0;
  always @(posedge clk_i) begin
    write_wait_q <= s_axil_awvalid && s_axil_wvalid && !s_axil_awready && !s_axil_bvalid ? write_wait_q + 1'b1 : 0;
    read_wait_q  <= s_axil_arvalid && !s_axil_arready && !s_axil_rvalid ? read_wait_q + 1'b1 : 0;
    {write_taken_q, read_taken_q} <= {s_axil_awready, s_axil_arready};
    if (rst_i) {write_wait_q, read_wait_q, write_taken_q, read_taken_q} <= 0;
  end

  always @* begin
    assert (write_wait_q <= 1 && read_wait_q <= 2);
    assert (!(writing_q && reading_q) && !(writing_q && written_q) && !(reading_q && read_q));
    if (write_taken_q) assert (s_axil_bvalid);
    if (read_taken_q) assert (s_axil_rvalid);
  end
`endif
endmodule
`default_nettype wire
