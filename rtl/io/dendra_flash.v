`default_nettype none
// Sends bytes of an SPI flash as one packet, after each reset that finds it unsent, as dendra_rom
// does for bytes in the bitstream. The flash's clock is half of clk_i.
module dendra_flash #(
  parameter ADDRESS = 'h20000,
  parameter BYTES   = 2,
  parameter REST_W  = 10  // it waits 2^REST_W clocks for the flash to wake; a W25Q takes 3 us
) (
  input  wire       clk_i,
  input  wire       rst_i,

  output wire       select_n_o,
  output wire       sck_o,
  output wire       mosi_o,
  input  wire       miso_i,

  output wire       m_axis_tvalid,
  input  wire       m_axis_tready,
  output wire [7:0] m_axis_tdata,
  output wire       m_axis_tlast
);
  // An iCE40 puts its flash to sleep once it is configured.
  localparam [7:0] WAKE = 8'hab, READ = 8'h03;
  localparam [39:0] COMMANDS = {WAKE, READ, ADDRESS[23:0]};
  localparam COMMAND_BYTES = 5, LAST = COMMAND_BYTES + BYTES - 1, COUNT_W = $clog2(LAST + 1);

  reg [39:0] commands_q;
  reg [REST_W:0] rest_q;
  reg [COUNT_W-1:0] byte_q;
  reg [2:0] bit_q;
  reg [7:0] data_q;
  reg select_n_q, sck_q, reading_q, valid_q, last_q, done_q;
  initial {rest_q, byte_q, bit_q, sck_q, reading_q, valid_q, last_q, done_q} = 0;
  initial {select_n_q, commands_q} = {1'b1, COMMANDS};

  wire rested = rest_q[REST_W];

  // A bit is read as the clock falls, a whole period after the flash put it out.
  always @(posedge clk_i) begin
    if (!rested) rest_q <= rest_q + 1'b1;
    select_n_q <= !rested || last_q;
    sck_q      <= !sck_q && rested && !select_n_q && !valid_q && !last_q;
    if (m_axis_tready) valid_q <= 1'b0;
    if (m_axis_tready && last_q && !rst_i) done_q <= 1'b1;
    if (sck_q) begin
      commands_q <= commands_q << 1;
      data_q     <= {data_q[6:0], miso_i};
      bit_q      <= bit_q + 3'd1;
    end
    if (sck_q && bit_q == 7) begin
      byte_q  <= byte_q + 1'b1;
      valid_q <= reading_q;
      last_q  <= byte_q == LAST[COUNT_W-1:0];
      if (byte_q == 0) rest_q <= 0;
      if (byte_q == COMMAND_BYTES - 1) reading_q <= 1'b1;
    end
    if (rst_i && !done_q) begin
      {rest_q, byte_q, bit_q, sck_q, reading_q, valid_q, last_q} <= 0;
      commands_q <= COMMANDS;
    end
  end

  assign select_n_o    = select_n_q;
  assign sck_o         = sck_q;
  assign mosi_o        = commands_q[39];
  assign m_axis_tvalid = valid_q;
  assign m_axis_tdata  = data_q;
  assign m_axis_tlast  = last_q;
endmodule
`default_nettype wire
