// A test bench that holds the test rows and checks their answers.
#include <inttypes.h>

#include "export/logic/logic.h"

static void write_vectors(export_job *job) {
  emit(job, "  initial begin\n");
  for (size_t row = 0; row < job->test_count; row++) {
    emit(job, "    answers[%zu] = 32'h%08" PRIx32 ";\n    rows[%zu] = {", row,
         job->test_answers[row], row);
    for (size_t e = job->row_size; e-- > 0;) {
      unsigned bits = job->entries[e].bits;
      uint64_t value = (uint64_t)job->test_rows[row * job->row_size + e] % (UINT64_C(1) << bits);
      emit(job, "%u'h%" PRIx64 "%s", bits, value, !e ? "};\n" : e % 8 ? ", " : ",\n      ");
    }
  }
  emit(job, "  end\n");
}

void logic_write_bench(export_job *job, unsigned stages) {
  emit_file(job, "dendra_model_tb.v");
  emit(job,
       "// Written by `dendra export --as logic`. It sends a row on every clock, and prints PASS "
       "if\n"
       "// each answer is that of `dendra predict` and comes on time.\n"
       "module dendra_model_tb;\n"
       "  localparam ROWS = %zu, ROW_BITS = %zu, STAGES = %u;\n\n"
       "  reg [ROW_BITS-1:0] rows[0:ROWS-1];\n"
       "  reg [31:0] answers[0:ROWS-1];\n"
       "  reg clk = 0;\n"
       "  integer now = -1; // the clock of the reset\n"
       "  wire sending = now >= 0 && now < ROWS;\n"
       "  wire due = now >= STAGES && now < STAGES + ROWS;\n"
       "  wire valid;\n"
       "  wire [31:0] answer;\n\n"
       "  dendra_model model (\n"
       "    .clk_i(clk), .rst_i(now < 0), .valid_i(sending), .row_i(rows[sending ? now : 0]),\n"
       "    .valid_o(valid), .answer_o(answer));\n\n"
       "  initial forever #5 clk = !clk;\n\n"
       "  always @(posedge clk) begin\n"
       "    now <= now + 1;\n"
       "    if (now >= 0 && (valid !== due || (due && answer !== answers[now-STAGES])))\n"
       "      $fatal(1, \"FAIL: row %%0d gets %%h, with valid_o %%b\", now - STAGES, answer, "
       "valid);\n"
       "    if (now == STAGES + ROWS) begin\n"
       "      $display(\"PASS: %%0d rows\", ROWS);\n"
       "      $finish;\n"
       "    end\n"
       "  end\n\n",
       job->test_count, logic_row_bits(job), stages);
  write_vectors(job);
  emit(job, "endmodule\n");
}
