// dendra_model.v: the core's Verilog in one file, under a top that loads the image from a ROM.
#include <inttypes.h>

#include "export/core/core.h"
#include "export/shipped.h"

enum { BYTES_A_LINE = 4, VALUES_A_LINE = 4 };

// Many short blocks, since Yosys takes a time that grows with the square of a block's length.
void core_write_bytes(export_job *job, const core_export *core) {
  for (size_t i = 0; i < core->image_size; i++) {
    bool ends_line = emit_separator(i, core->image_size, BYTES_A_LINE) == '\n';
    emit(job, "%s bytes[%zu] = 8'h%02x;%s", i % BYTES_A_LINE ? "" : "  initial begin", i,
         core->image[i], ends_line ? " end\n" : "");
  }
}

static void write_image(export_job *job, const void *core) {
  core_write_bytes(job, core);
  emit(job, "  wire unused_file = FILE != \"\";\n");
}

void core_write_instance(export_job *job, const core_export *core, const char *reset) {
  emit(job,
       "  dendra_model_core #(\n"
       "    .ENGINE(%u), .CELLS(%u), .LANES(%u), .DEPTH(%u), .FEATURES(%u), .CLASSES(%u),\n"
       "    .ENCODER(%zu), .FRONT(%zu), .PROGRAM(%zu)\n"
       "  ) core (\n"
       "    .clk_i(clk_i), .rst_i(%s),\n"
       "    .s_axis_weights_tvalid(image_valid), .s_axis_weights_tready(image_ready),\n"
       "    .s_axis_weights_tdata(image_data), .s_axis_weights_tlast(image_last),\n"
       "    .s_axis_rows_tvalid(s_axis_rows_tvalid), .s_axis_rows_tready(s_axis_rows_tready),\n"
       "    .s_axis_rows_tdata(s_axis_rows_tdata), .s_axis_rows_tlast(s_axis_rows_tlast),\n"
       "    .m_axis_answers_tvalid(m_axis_answers_tvalid),\n"
       "    .m_axis_answers_tready(m_axis_answers_tready),\n"
       "    .m_axis_answers_tdata(m_axis_answers_tdata),\n"
       "    .m_axis_answers_tlast(m_axis_answers_tlast));\n",
       core->shape.engine, core->shape.cells, core->shape.lanes, core->shape.depth,
       core->shape.features, core->shape.classes, core->encoder_words, core->front.ring_values,
       core->front.program_words, reset);
}

static void write_top(export_job *job, const core_export *core) {
  emit(
      job,
      "// After a reset it loads its model, and then takes rows of %zu values. names.json says "
      "what\n"
      "// they are. Each row gets an answer of four bytes, the lowest first: the nearest class in\n"
      "// bits 0 to 7, its signed score in bits 8 to 30, and \"accepted\" in bit 31.\n"
      "module dendra_model (\n"
      "  input  wire clk_i,\n"
      "  input  wire rst_i,\n"
      "  input  wire s_axis_rows_tvalid,\n"
      "  output wire s_axis_rows_tready,\n"
      "  input  wire [%u:0] s_axis_rows_tdata,\n"
      "  input  wire s_axis_rows_tlast,\n"
      "  output wire m_axis_answers_tvalid,\n"
      "  input  wire m_axis_answers_tready,\n"
      "  output wire [7:0] m_axis_answers_tdata,\n"
      "  output wire m_axis_answers_tlast\n"
      ");\n"
      "  wire image_valid, image_ready, image_last, unused_done;\n"
      "  wire [7:0] image_data;\n\n"
      "  dendra_model_rom #(.BYTES(%zu)) rom (\n"
      "    .clk_i(clk_i), .rst_i(rst_i), .done_o(unused_done),\n"
      "    .m_axis_tvalid(image_valid), .m_axis_tready(image_ready),\n"
      "    .m_axis_tdata(image_data), .m_axis_tlast(image_last));\n\n",
      job->row_values, job->entries->bits - 1, core->image_size);
  core_write_instance(job, core, "rst_i");
  emit(job, "endmodule\n");
}

void core_end_bench(export_job *job) {
  size_t count = job->test_count * job->row_values;
  emit(job, "  initial begin\n");
  for (size_t i = 0; i < count; i++)
    emit(job, "%svalues[%zu] = %u'h%x;%c", i % VALUES_A_LINE ? "" : "    ", i, job->entries->bits,
         (uint16_t)job->test_rows[i], emit_separator(i, count, VALUES_A_LINE));
  for (size_t row = 0; row < job->test_count; row++)
    emit(job, "    answers[%zu] = 32'h%08" PRIx32 ";\n", row, job->test_answers[row]);
  emit(job, "  end\nendmodule\n");
}

void core_begin_bench(export_job *job, const core_export *core) {
  enum { CLOCKS_A_STEP = 32 }; // more than a value or a slot ever takes
  emit_file(job, "dendra_model_tb.v");
  emit(job,
       "// Written by `dendra export`. It prints PASS if each test row gets the answer of\n"
       "// `dendra predict`.\n"
       "module dendra_model_tb;\n"
       "  localparam ROWS = %zu, ROW_VALUES = %zu, PATIENCE = %zu;\n\n"
       "  reg [%u:0] values[0:ROWS*ROW_VALUES-1];\n"
       "  reg [31:0] answers[0:ROWS-1];\n",
       job->test_count, job->row_values,
       core->image_size +
           CLOCKS_A_STEP * (job->model->feature_count * (job->model->front ? job->row_values : 1) +
                            core->shape.depth + core->shape.lanes),
       job->entries->bits - 1);
}

static void write_bench(export_job *job, const core_export *core) {
  core_begin_bench(job, core);
  emit(job,
       "  reg clk = 0;\n"
       "  integer now = 0, waited = 0, sent = 0, received = 0;\n"
       "  wire rst = now < 4;\n"
       "  wire sending = !rst && sent < ROWS * ROW_VALUES;\n"
       "  wire ready, answering, unused_last;\n"
       "  wire [7:0] answer;\n\n"
       "  dendra_model model (\n"
       "    .clk_i(clk), .rst_i(rst),\n"
       "    .s_axis_rows_tvalid(sending), .s_axis_rows_tready(ready),\n"
       "    .s_axis_rows_tdata(values[sending ? sent : 0]),\n"
       "    .s_axis_rows_tlast(sent %% ROW_VALUES == ROW_VALUES - 1),\n"
       "    .m_axis_answers_tvalid(answering), .m_axis_answers_tready(1'b1),\n"
       "    .m_axis_answers_tdata(answer), .m_axis_answers_tlast(unused_last));\n\n"
       "  initial forever #5 clk = !clk;\n\n"
       "  always @(posedge clk) begin\n"
       "    now <= now + 1;\n"
       "    waited <= waited + 1;\n"
       "    if (sending && ready) {sent, waited} <= {sent + 32'd1, 32'd0};\n"
       "    if (!rst && answering) begin\n"
       "      if (answer !== answers[received/4][received%%4*8+:8])\n"
       "        $fatal(1, \"FAIL: row %%0d gets %%h as byte %%0d\", received / 4, answer, received "
       "%% 4);\n"
       "      {received, waited} <= {received + 32'd1, 32'd0};\n"
       "    end\n"
       "    if (waited == PATIENCE) $fatal(1, \"FAIL: row %%0d gets no answer\", received / 4);\n"
       "    if (received == 4 * ROWS) begin\n"
       "      $display(\"PASS: %%0d rows\", ROWS);\n"
       "      $finish;\n"
       "    end\n"
       "  end\n\n");
  core_end_bench(job);
}

void core_begin_module(export_job *job) {
  emit_file(job, "dendra_model.v");
  emit(job, "// Written by `dendra export`: a classifier, and every module that it needs.\n"
            "/* verilator lint_off DECLFILENAME */\n\n");
}

void core_end_module(export_job *job, const char *modules, const core_export *core) {
  shipped_write_verilog(job, modules, write_image, core);
  emit(job, "/* verilator lint_on DECLFILENAME */\n");
}

void core_write_module(export_job *job, const core_export *core) {
  core_begin_module(job);
  write_top(job, core);
  core_end_module(job, "dendra_core dendra_rom", core);
  write_bench(job, core);
  export_write_fusesoc(job);
}
