// The core behind a bus: its top module, its test bench, and the driver for firmware.
#include "dendra_registers.h"
#include "export/core/core.h"
#include "export/shipped.h"

typedef struct {
  const char *direction, *name;
  unsigned bits;
} port;

typedef struct {
  const char *module;
  const port *ports; // they end with one of no name
  bool has_reset;
  const char *access; // the body of a bench's task, which has `write`, `register` and `data`
} bus_shell;

static const port wishbone_ports[] = {
    {"input ", "wb_cyc_i", 1},  {"input ", "wb_stb_i", 1}, {"input ", "wb_we_i", 1},
    {"input ", "wb_adr_i", 4},  {"input ", "wb_sel_i", 4}, {"input ", "wb_dat_i", 32},
    {"output", "wb_dat_o", 32}, {"output", "wb_ack_o", 1}, {0}};

static const port axi_lite_ports[] = {
    {"input ", "s_axil_awvalid", 1}, {"output", "s_axil_awready", 1},
    {"input ", "s_axil_awaddr", 6},  {"input ", "s_axil_wvalid", 1},
    {"output", "s_axil_wready", 1},  {"input ", "s_axil_wdata", 32},
    {"input ", "s_axil_wstrb", 4},   {"output", "s_axil_bvalid", 1},
    {"input ", "s_axil_bready", 1},  {"output", "s_axil_bresp", 2},
    {"input ", "s_axil_arvalid", 1}, {"output", "s_axil_arready", 1},
    {"input ", "s_axil_araddr", 6},  {"output", "s_axil_rvalid", 1},
    {"input ", "s_axil_rready", 1},  {"output", "s_axil_rdata", 32},
    {"output", "s_axil_rresp", 2},   {0}};

static const bus_shell shells[] = {
    [DENDRA_PORTS_WISHBONE] =
        {"wishbone", wishbone_ports, false,
         "      {wb_cyc_i, wb_stb_i, wb_we_i, wb_sel_i} = {2'b11, write, 4'hf};\n"
         "      {wb_adr_i, wb_dat_i} = {register, data};\n"
         "      @(negedge clk_i) {got, wb_cyc_i} = {wb_dat_o, 1'b0};\n"},
    [DENDRA_PORTS_AXI_LITE] = {
        "axi_lite", axi_lite_ports, true,
        "      {s_axil_awvalid, s_axil_wvalid, s_axil_arvalid} = {write, write, !write};\n"
        "      {s_axil_awaddr, s_axil_araddr, s_axil_wdata} = {{2{register, 2'd0}}, data};\n"
        "      {s_axil_wstrb, s_axil_bready, s_axil_rready} = 6'h3f;\n"
        "      while (!s_axil_bvalid && !s_axil_rvalid) @(negedge clk_i);\n"
        "      {got, s_axil_awvalid, s_axil_wvalid, s_axil_arvalid} = {s_axil_rdata, 3'd0};\n"}};

// The first word also says whether rows are codes.
static void shape_words(const core_export *core, size_t *words) {
  const size_t shape[DENDRA_SHAPE_WORDS] = {core->shape.engine | !core->encoder_words << 1,
                                            core->shape.cells,
                                            core->shape.lanes,
                                            core->shape.depth,
                                            core->shape.features,
                                            core->shape.classes,
                                            core->encoder_words,
                                            core->front.ring_values,
                                            core->front.program_words};
  for (size_t i = 0; i < DENDRA_SHAPE_WORDS; i++) words[i] = shape[i];
}

void core_write_shape(export_job *job, const core_export *core) {
  size_t shape[DENDRA_SHAPE_WORDS];
  shape_words(core, shape);
  emit(job, "\n// The core that this model needs, for dendra_bus_load.\nstatic const uint32_t "
            "dendra_model_shape[] = {");
  for (size_t i = 0; i < DENDRA_SHAPE_WORDS; i++) emit(job, "%s%zu", i ? ", " : "", shape[i]);
  emit(job, "};\n");
}

static void write_connections(export_job *job, const bus_shell *shell) {
  for (const port *each = shell->ports; each->name; each++)
    emit(job, "    .%s(%s),\n", each->name, each->name);
}

static void write_registers(export_job *job, const core_export *core) {
  size_t shape[DENDRA_SHAPE_WORDS];
  shape_words(core, shape);
  emit(job, "  dendra_model_registers #(\n    .SHAPE({");
  for (size_t i = DENDRA_SHAPE_WORDS; i-- > 0;) emit(job, "32'd%zu%s", shape[i], i ? ", " : "");
  emit(job,
       "})\n  ) registers (\n"
       "    .clk_i(clk_i), .rst_i(rst_i), .access_i(access), .write_i(write), .whole_i(whole),\n"
       "    .address_i(address), .data_i(written), .data_o(read), .irq_o(irq_o), "
       ".core_rst_o(core_rst),\n"
       "    .image_valid_o(image_valid), .image_ready_i(image_ready),\n"
       "    .value_valid_o(s_axis_rows_tvalid), .value_ready_i(s_axis_rows_tready),\n"
       "    .beat_data_o(beat), .beat_last_o(last),\n"
       "    .answer_valid_i(m_axis_answers_tvalid), .answer_ready_o(m_axis_answers_tready),\n"
       "    .answer_data_i(m_axis_answers_tdata), .answer_last_i(m_axis_answers_tlast));\n\n");
}

static void write_top(export_job *job, const core_export *core, const bus_shell *shell) {
  unsigned top_bit = job->entries->bits - 1;
  emit(job, "// Firmware loads a model and sends rows through the registers; dendra_bus.h is the "
            "driver.\n"
            "module dendra_model (\n  input  wire clk_i,\n  input  wire rst_i,\n");
  for (const port *each = shell->ports; each->name; each++)
    emit(job, each->bits > 1 ? "  %1$s wire [%3$u:0] %2$s,\n" : "  %s wire %s,\n", each->direction,
         each->name, each->bits - 1);
  emit(job,
       "  output wire irq_o\n);\n"
       "  wire access, write, whole, core_rst, last;\n"
       "  wire [3:0] address;\n  wire [31:0] written, read;\n  wire [15:0] beat;\n"
       "  wire image_valid, image_ready, s_axis_rows_tvalid, s_axis_rows_tready;\n"
       "  wire m_axis_answers_tvalid, m_axis_answers_tready, m_axis_answers_tlast;\n"
       "  wire image_last = last, s_axis_rows_tlast = last;\n"
       "  wire [7:0] image_data = beat[7:0], unused_for_codes = beat[15:8];\n"
       "  wire [7:0] m_axis_answers_tdata;\n"
       "  wire [%u:0] s_axis_rows_tdata = beat[%u:0];\n\n"
       "  dendra_model_%s shell (\n    .clk_i(clk_i),%s\n",
       top_bit, top_bit, shell->module, shell->has_reset ? " .rst_i(rst_i)," : "");
  write_connections(job, shell);
  emit(job, "    .access_o(access), .write_o(write), .whole_o(whole), .address_o(address),\n"
            "    .data_o(written), .data_i(read));\n\n");
  write_registers(job, core);
  core_write_instance(job, core, "core_rst");
  emit(job, "endmodule\n");
}

static void write_bench(export_job *job, const core_export *core, const bus_shell *shell) {
  core_begin_bench(job, core);
  emit(job,
       "  localparam STATUS = %d, IMAGE = %d, VALUE = %d, ANSWER = %d, ROOM = %d, ANSWERED = %d;\n",
       DENDRA_REG_STATUS, DENDRA_REG_IMAGE, DENDRA_REG_VALUE, DENDRA_REG_ANSWER, DENDRA_STATUS_ROOM,
       DENDRA_STATUS_ANSWER);
  emit(job,
       "  reg [7:0] bytes[0:%zu];\n  reg [31:0] got;\n  reg clk_i = 0, rst_i = 1;\n"
       "  integer i, sent = 0, waited = 0;\n  wire irq_o;\n",
       core->image_size - 1);
  for (const port *each = shell->ports; each->name; each++)
    emit(job, *each->direction == 'i' ? "  reg [%u:0] %s = 0;\n" : "  wire [%u:0] %s;\n",
         each->bits - 1, each->name);
  emit(job, "\n  dendra_model model (\n");
  write_connections(job, shell);
  emit(job,
       "    .clk_i(clk_i), .rst_i(rst_i), .irq_o(irq_o));\n\n"
       "  initial forever #5 clk_i = !clk_i;\n\n"
       "  task access(input write, input [3:0] register, input [31:0] data);\n"
       "    begin\n%s      @(negedge clk_i) waited = write ? 0 : waited + 1;\n"
       "      if (waited == PATIENCE) $fatal(1, \"FAIL: the core does not answer\");\n    end\n  "
       "endtask\n\n"
       "  task send(input [3:0] register, input last, input [15:0] data);\n"
       "    begin\n      access(0, STATUS, 0);\n"
       "      while (!got[ROOM]) access(0, STATUS, 0);\n"
       "      access(1, register, {15'd0, last, data});\n    end\n  endtask\n\n"
       "  initial begin\n    repeat (4) @(negedge clk_i);\n    rst_i = 0;\n"
       "    for (i = 0; i <= %zu; i = i + 1) send(IMAGE, i == %zu, {8'd0, bytes[i]});\n"
       "    for (i = 0; i < ROWS; i = i + 1) begin\n"
       "      for (sent = 0; sent < ROW_VALUES; sent = sent + 1)\n"
       "        send(VALUE, sent == ROW_VALUES - 1, values[i*ROW_VALUES+sent]);\n"
       "      while (!got[ANSWERED]) access(0, STATUS, 0);\n"
       "      access(0, ANSWER, 0);\n"
       "      if (got !== answers[i]) $fatal(1, \"FAIL: row %%0d gets %%h\", i, got);\n"
       "    end\n    $display(\"PASS: %%0d rows\", ROWS);\n    $finish;\n  end\n\n",
       shell->access, core->image_size - 1, core->image_size - 1);
  core_write_bytes(job, core);
  core_end_bench(job);
}

void core_write_bus_module(export_job *job, const core_export *core) {
  const bus_shell *shell = &shells[job->options.bus];
  char modules[64];
  snprintf(modules, sizeof modules, "dendra_core dendra_registers dendra_%s", shell->module);
  core_begin_module(job);
  write_top(job, core, shell);
  core_end_module(job, modules, core);
  write_bench(job, core, shell);
  export_write_fusesoc(job);
  emit_file(job, "dendra_bus.h");
  emit(job, "// Written by `dendra export`. Every export holds the same driver.\n");
  shipped_write_c(job, &(shipped_set){0}, "dendra_bus.h");
}
