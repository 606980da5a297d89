`default_nettype none
// The bus of an FT232H in synchronous 245 FIFO mode, on the chip's own 60 MHz clock.
//
// Each bus_ signal passes through one register in its pad, so the pins' timing does not depend on
// placement. The price is that the chip's word on a byte comes two clocks after we asked: reads
// run at a byte a clock into a small overflow queue, and writes at a byte every other clock.
// The chip's clock comes and goes, so there is no reset; any state finds its way back to IDLE.
module dendra_ft245 (
  input  wire       clk_i,

  input  wire       bus_rxf_n_i,
  input  wire       bus_txe_n_i,
  input  wire [7:0] bus_data_i,
  output wire [7:0] bus_data_o,
  output wire       bus_drive_o,
  output wire       bus_oe_n_o,
  output wire       bus_rd_n_o,
  output wire       bus_wr_n_o,
  output wire       bus_siwu_n_o,

  output wire       rx_valid_o,
  input  wire       rx_ready_i,  // also permits reading, so it must not wait for rx_valid_o
  output wire [7:0] rx_data_o,
  input  wire       tx_valid_i,
  output wire       tx_ready_o,
  input  wire [7:0] tx_data_i
);
  // IDLE lies between any two turns, and is the clock in which neither side drives the bus.
  localparam [2:0] IDLE = 0, OPEN = 1, READ = 2, OFFER = 3, AWAIT = 4;
  localparam TURN_W = 8;    // a direction keeps the bus for at most 256 clocks
  localparam QUIET_W = 11;  // 34 us without traffic end a reply
  localparam PULSE_W = 4;   // SIWU# stays low for 0.28 us

  reg [2:0] state_q;
  reg [TURN_W:0] turn_q;
  reg read_last_q;
  reg [1:0] reading_q, writing_q;  // requests on their way through the pads and back
  reg refused_q;                    // offered_q was not taken, and goes first
  reg [7:0] offered_q;
  initial {turn_q, read_last_q, reading_q, writing_q, refused_q} = 0;
  initial state_q = IDLE;

  wire turn_over = turn_q[TURN_W];
  wire can_read = !bus_rxf_n_i && rx_ready_i;
  wire can_write = !bus_txe_n_i && (refused_q || tx_valid_i);
  wire reading = state_q == READ;
  wire writing = state_q == OFFER && can_write && !turn_over;

  always @(posedge clk_i) begin
    case (state_q)
      IDLE:
      if (can_write && (read_last_q || !can_read)) state_q <= OFFER;
      else if (can_read) state_q <= OPEN;
      OPEN: state_q <= can_read ? READ : IDLE;
      READ: if (!can_read || turn_over) state_q <= IDLE;
      OFFER: state_q <= writing ? AWAIT : IDLE;
      AWAIT: state_q <= OFFER;
      default: state_q <= IDLE;
    endcase
    turn_q <= state_q == IDLE ? 0 : turn_q + 1'b1;
    if (state_q != IDLE) read_last_q <= !bus_oe_n_o;

    reading_q <= {reading_q[0], reading};
    writing_q <= {writing_q[0], writing};
    if (writing_q[1]) refused_q <= bus_txe_n_i;
    if (writing) begin
      refused_q <= 1'b0;
      offered_q <= bus_data_o;
    end
  end

  assign bus_oe_n_o  = !(state_q == OPEN || reading);
  assign bus_rd_n_o  = !reading;
  assign bus_wr_n_o  = !writing;
  assign bus_drive_o = state_q == OFFER || state_q == AWAIT;
  assign bus_data_o  = refused_q ? offered_q : tx_data_i;
  assign tx_ready_o  = writing && !refused_q;

  // It takes the five bytes that can be under way when rx_ready_i falls, so it never fills.
  wire unused_room;
  dendra_fifo #(.WIDTH(8), .DEPTH(8)) overflow (
    .clk_i(clk_i), .rst_i(1'b0),
    .in_valid_i(reading_q[1] && !bus_rxf_n_i), .in_ready_o(unused_room), .in_data_i(bus_data_i),
    .out_valid_o(rx_valid_o), .out_ready_i(rx_ready_i), .out_data_o(rx_data_o));

  // SIWU# sends the end of a reply at once, where the chip would wait for its latency timer.
  reg unsent_q;
  reg [QUIET_W:0] quiet_q;
  initial {unsent_q, quiet_q} = 0;

  always @(posedge clk_i) begin
    quiet_q  <= unsent_q && state_q == IDLE ? quiet_q + 1'b1 : 0;
    unsent_q <= writing || (unsent_q && !(quiet_q[QUIET_W] && quiet_q[PULSE_W]));
  end

  assign bus_siwu_n_o = !quiet_q[QUIET_W];
endmodule
`default_nettype wire
