// The netlist as one Verilog-2005 module.
#include <string.h>

#include "export/logic/logic.h"
#include "runtime/answer.h"
#include "support/text.h"

typedef struct {
  export_job *job;
  const netlist *net;
  const logic_pipeline *pipeline;
} module_writer;

size_t logic_row_bits(const export_job *job) {
  size_t bits = 0;
  for (size_t e = 0; e < job->row_size; e++) bits += job->entries[e].bits;
  return bits;
}

typedef struct {
  char text[32];
} node_name;

static node_name name_of(const module_writer *self, uint32_t index) {
  static const char *const prefixes[] = {
      [PART_TEST] = "cmp",  [PART_GUARD] = "guard", [PART_SHARED] = "shared",
      [PART_VOTES] = "box", [PART_SUM] = "sum",     [PART_WINNER] = "best"};
  const net_node *node = &self->net->nodes[index];
  node_name name;
  if (node->operation == NET_INPUT) snprintf(name.text, sizeof name, "row%u", node->operands[0]);
  else if (node->code) snprintf(name.text, sizeof name, "x%u_ge%u", node->part.index, node->code);
  else
    snprintf(name.text, sizeof name, "%s%u", prefixes[node->part.kind],
             self->pipeline->nodes[index].number);
  return name;
}

// An input or a gate, as it is some clocks after it was computed.
static void write_leaf(const module_writer *self, uint32_t index, uint32_t delay) {
  const net_node *node = &self->net->nodes[index];
  if (delay) emit(self->job, "%s_q[%u]", name_of(self, index).text, delay);
  else if (node->operation == NET_INPUT) emit(self->job, "row_i[%u]", node->operands[0]);
  else emit(self->job, "%s", name_of(self, index).text);
}

// `outer` is the operator that this is an operand of, or ' '. An inverted AND is written as an OR.
static void write_expression(const module_writer *self, net_signal signal, uint32_t stage,
                             char outer) {
  const net_node *node = net_at(self->net, signal);
  net_signal inverted = signal & 1;
  if (node->operation == NET_CONSTANT) return emit(self->job, "1'b%u", inverted);
  if (node->operation < NET_AND) {
    emit(self->job, "%s", inverted ? "~" : "");
    return write_leaf(self, signal / 2, stage - self->pipeline->nodes[signal / 2].stage);
  }
  char symbol = node->operation == NET_AND ? "&|"[inverted] : "?^"[node->operation == NET_XOR];
  bool bracketed = outer != ' ' && (outer != symbol || symbol == '?');
  emit(self->job, "%s", bracketed ? "(" : "");
  write_expression(self, node->operands[0] ^ (symbol == '|'), stage, symbol);
  emit(self->job, " %c ", symbol);
  write_expression(self, node->operands[1] ^ inverted, stage, symbol);
  if (node->operation == NET_MUX) {
    emit(self->job, " : ");
    write_expression(self, node->operands[2] ^ inverted, stage, symbol);
  }
  emit(self->job, "%s", bracketed ? ")" : "");
}

static void write_registers(const module_writer *self, uint32_t index) {
  uint32_t delay = self->pipeline->nodes[index].delay;
  if (!delay) return;
  node_name name = name_of(self, index);
  emit(self->job, "  reg [%u:1] %s_q; always @(posedge clk_i) %s_q <= ", delay, name.text,
       name.text);
  if (delay > 1) emit(self->job, "{%s_q[%u:1], ", name.text, delay - 1);
  write_leaf(self, index, 0);
  emit(self->job, "%s;\n", delay > 1 ? "}" : "");
}

static void write_heading(export_job *job, net_part part) {
  const char *name = NULL;
  emit(job, "\n  // ");
  switch (part.kind) {
  case PART_TEST:
    emit(job, "The tests of x%u, ", part.index);
    name = job->model->features[part.index].name;
    break;
  case PART_GUARD: emit(job, "The guard"); break;
  case PART_SHARED: emit(job, "Tests that several boxes have in common"); break;
  case PART_VOTES:
  case PART_SUM:
    emit(job, "The %s of ", part.kind == PART_SUM ? "sum" : "boxes");
    name = job->model->neurons[part.index].name;
    break;
  case PART_WINNER: emit(job, "The winner and its score"); break;
  }
  if (name) emit_quoted(job, name);
  emit(job, "\n");
}

static void write_gates(const module_writer *self) {
  const net_part *heading = NULL;
  for (uint32_t n = 1; n < self->net->count; n++) {
    const net_node *node = &self->net->nodes[n];
    uint32_t stage = self->pipeline->nodes[n].stage;
    if (stage && node->operation == NET_GATE) {
      if (!heading || memcmp(heading, &node->part, sizeof *heading) != 0)
        write_heading(self->job, node->part);
      heading = &node->part;
      emit(self->job, "  wire %s = ", name_of(self, n).text);
      write_expression(self, node->operands[0], stage, ' ');
      emit(self->job, ";\n");
    }
    write_registers(self, n);
  }
}

// A field of the answer, with its equal leading bits written once.
static void write_field(const module_writer *self, const net_signal *bits, size_t width,
                        const char *field) {
  size_t top = width - 1;
  while (top && bits[top - 1] == bits[top]) top--;
  emit(self->job, "    answer_o[%s] <= {{%zu{", field, width - top);
  write_expression(self, bits[top], self->pipeline->stages, ' ');
  emit(self->job, "}}");
  while (top--) {
    emit(self->job, ", ");
    write_expression(self, bits[top], self->pipeline->stages, ' ');
  }
  emit(self->job, "};\n");
}

static void write_outputs(const module_writer *self, const net_signal *answer) {
  unsigned stages = self->pipeline->stages;
  emit(self->job,
       "\n  reg [%u:1] valid_q;\n  assign valid_o = valid_q[%u];\n\n"
       "  always @(posedge clk_i) begin\n    valid_q <= rst_i ? %u'd0 : ",
       stages, stages, stages);
  if (stages > 1) emit(self->job, "{valid_q[%u:1], valid_i};\n", stages - 1);
  else emit(self->job, "valid_i;\n");
  write_field(self, answer, ANSWER_CLASS_BITS, "7:0");
  write_field(self, answer + ANSWER_CLASS_BITS, ANSWER_SCORE_BITS, "30:8");
  write_field(self, answer + ANSWER_CLASS_BITS + ANSWER_SCORE_BITS, 1, "31");
  emit(self->job, "  end\n");
}

static void write_row_map(export_job *job) {
  for (size_t e = 0, place = 0; e < job->row_size; place += job->entries[e++].bits) {
    row_entry entry = job->entries[e];
    emit(job, "//   row_i[%zu:%zu] is ", place + entry.bits - 1, place);
    emit_quoted(job, job->model->features[entry.feature].name);
    const export_column *column = export_takes_codes(job) ? NULL : &job->columns[e];
    if (column && (column->scale != 1 || column->offset != 0))
      emit(job, ", with scale %s and offset %s", text_exact(column->scale).text,
           text_exact(column->offset).text);
    emit(job, "\n");
  }
}

static void write_preface(export_job *job, unsigned stages) {
  static const char *const contents[] = {
      [DENDRA_INPUT_SIGNED] = "signed integers, each round((value - offset) * scale)",
      [DENDRA_INPUT_UNSIGNED] = "unsigned integers, each round((value - offset) * scale)",
      [DENDRA_INPUT_CODES] = "codes from dendra_encode, which pass no guard"};
  emit(job,
       "// Written by `dendra export --as logic`. It takes a row on every clock, and answers %u\n"
       "// clocks later. rst_i is synchronous, and drops the rows under way.\n"
       "//\n"
       "// answer_o[7:0] is the nearest class, [30:8] its signed score, and [31] is 1 if the row "
       "is\n"
       "// accepted. names.json says more. A row holds %s:\n",
       stages, contents[job->options.input]);
  write_row_map(job);
  emit(job,
       "//\n"
       "// Each wire is one four-input LUT. x3_ge7 is 1 when feature 3 has code 7 or more, and\n"
       "// NAME_q[2] is the wire NAME, two clocks late.\n"
       "module dendra_model (\n"
       "  input  wire clk_i,\n  input  wire rst_i,\n  input  wire valid_i,\n"
       "  input  wire [%zu:0] row_i,\n  output wire valid_o,\n  output reg  [31:0] answer_o\n"
       ");\n  wire unused_bits = &row_i; // a model need not read them all\n",
       logic_row_bits(job) - 1);
}

void logic_write_module(const logic_design *design, const logic_pipeline *pipeline) {
  module_writer self = {design->job, &design->net, pipeline};
  emit_file(self.job, "dendra_model.v");
  write_preface(self.job, pipeline->stages);
  write_gates(&self);
  write_outputs(&self, design->answer.bits);
  emit(self.job, "endmodule\n");

  emit_file(self.job, "dendra_model.vh");
  emit(
      self.job,
      "// Written by `dendra export --as logic`: the width of row_i, and the clocks to an answer.\n"
      "`ifndef DENDRA_MODEL_VH\n`define DENDRA_MODEL_VH\n"
      "`define DENDRA_MODEL_ROW_BITS %zu\n`define DENDRA_MODEL_STAGES %u\n`endif\n",
      logic_row_bits(self.job), pipeline->stages);
}
