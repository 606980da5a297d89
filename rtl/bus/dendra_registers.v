`default_nettype none
`include "dendra_registers.vh"
// The registers between a bus and the core's three streams. Every access takes one clock, whatever
// the core is doing. One that cannot be honoured raises FAULT, and the streams then take nothing
// until a reset, since a row with a lost value would shift all those after it.
module dendra_registers #(
  parameter [32*`DENDRA_SHAPE_WORDS-1:0] SHAPE = 0  // the first word lowest
) (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        access_i,
  input  wire        write_i,
  input  wire        whole_i,    // a write gives all four bytes
  input  wire [ 3:0] address_i,  // of a word
  input  wire [31:0] data_i,
  output wire [31:0] data_o,     // from the clock after a read until the next read
  output wire        irq_o,

  output wire        core_rst_o,
  output wire        image_valid_o,
  input  wire        image_ready_i,
  output wire        value_valid_o,
  input  wire        value_ready_i,
  output wire [15:0] beat_data_o,  // of whichever is valid
  output wire        beat_last_o,
  input  wire        answer_valid_i,
  output wire        answer_ready_o,
  input  wire [ 7:0] answer_data_i,
  input  wire        answer_last_i
);
  localparam RESET_CLOCKS = 3;
  localparam [32*16-1:0] CONSTANTS = {SHAPE, {32 * `DENDRA_REG_SHAPE{1'b0}}};

  reg [RESET_CLOCKS-1:0] resetting_q;
  initial resetting_q = {RESET_CLOCKS{1'b1}};
  reg [`DENDRA_STATUS_BITS-1:0] enabled_q;
  initial enabled_q = 0;
  reg image_q, value_q, answered_q, fault_q, irq_q;
  initial {image_q, value_q, answered_q, fault_q, irq_q} = 0;
  reg [`DENDRA_LAST_BIT:0] beat_q;
  reg [31:0] answer_q, data_q;

  wire [14:0] unused_data = data_i[31:`DENDRA_LAST_BIT+1];
  wire reads  = access_i && !write_i;
  wire writes = access_i && write_i && whole_i;
  wire resets = rst_i || writes && address_i == `DENDRA_REG_RESET;
  wire offers = writes && (address_i == `DENDRA_REG_IMAGE || address_i == `DENDRA_REG_VALUE);
  wire takes  = reads && address_i == `DENDRA_REG_ANSWER;
  wire room   = !image_q && !value_q && !fault_q && !core_rst_o;

  wire [`DENDRA_STATUS_BITS-1:0] status;
  assign status[`DENDRA_STATUS_ANSWER] = answered_q;
  assign status[`DENDRA_STATUS_ROOM]   = room;
  assign status[`DENDRA_STATUS_FAULT]  = fault_q;

  always @(posedge clk_i) begin
    if (image_ready_i) image_q <= 1'b0;
    if (value_ready_i) value_q <= 1'b0;
    if (offers && room) begin
      beat_q  <= data_i[`DENDRA_LAST_BIT:0];
      image_q <= address_i == `DENDRA_REG_IMAGE;
      value_q <= address_i == `DENDRA_REG_VALUE;
    end

    if (takes) answered_q <= 1'b0;
    if (answer_valid_i && answer_ready_o) begin
      answer_q   <= {answer_data_i, answer_q[31:8]};
      answered_q <= answer_last_i;
    end

    if (offers && !room || takes && !answered_q || access_i && write_i && !whole_i) fault_q <= 1'b1;
    if (writes && address_i == `DENDRA_REG_INTERRUPTS) enabled_q <= data_i[`DENDRA_STATUS_BITS-1:0];
    irq_q <= (status & enabled_q) != 0;

    resetting_q <= {RESET_CLOCKS{resets}} | resetting_q >> 1;
    if (resets) {image_q, value_q, answered_q, fault_q} <= 0;
    if (rst_i) enabled_q <= 0;
  end

  // An answer that is not there reads as 0, which is a rejection.
  always @(posedge clk_i)
    if (reads)
      case (address_i)
        `DENDRA_REG_IDENTITY:   data_q <= `DENDRA_IDENTITY;
        `DENDRA_REG_STATUS:     data_q <= {{32 - `DENDRA_STATUS_BITS{1'b0}}, status};
        `DENDRA_REG_INTERRUPTS: data_q <= {{32 - `DENDRA_STATUS_BITS{1'b0}}, enabled_q};
        `DENDRA_REG_ANSWER:     data_q <= answered_q ? answer_q : 0;
        default:                data_q <= CONSTANTS[32*address_i+:32];
      endcase

  assign data_o         = data_q;
  assign irq_o          = irq_q;
  assign core_rst_o     = resetting_q[0];
  assign image_valid_o  = image_q;
  assign value_valid_o  = value_q;
  assign {beat_last_o, beat_data_o} = beat_q;
  assign answer_ready_o = !answered_q && !core_rst_o;

`ifdef PROVE_dendra_registers
  stream_rules #(.WIDTH(17)) image_rules (
    .clk_i(clk_i), .rst_i(resets), .valid_i(image_q), .ready_i(image_ready_i), .data_i(beat_q));
  stream_rules #(.WIDTH(17)) value_rules (
    .clk_i(clk_i), .rst_i(resets), .valid_i(value_q), .ready_i(value_ready_i), .data_i(beat_q));
  stream_rules #(.WIDTH(32)) answer_rules (
    .clk_i(clk_i), .rst_i(resets), .valid_i(answered_q), .ready_i(takes), .data_i(answer_q));

  // A beat is passed on or raises FAULT, and a reset always makes room again.
  reg offered_q = 1'b0;
  always @(posedge clk_i) offered_q <= offers && !rst_i;
  always @* begin
    assert (!(image_q && value_q));
    if (offered_q) assert (image_q || value_q || fault_q);
    if (core_rst_o) assert (!image_q && !value_q && !answered_q);
    assert ((resetting_q & resetting_q + 1'b1) == 0);
  end
`endif
endmodule
`default_nettype wire
