// A FuseSoC description of the Verilog module and its test bench.
#include "export/export.h"

void export_write_fusesoc(export_job *job) {
  emit_file(job, "dendra_model.core");
  emit(job, "CAPI=2:\n"
            "name: \"::dendra_model:0\"\n"
            "description: A classifier written by dendra export\n\n"
            "filesets:\n"
            "  rtl:\n"
            "    file_type: verilogSource\n"
            "    files: [dendra_model.v]\n"
            "  bench:\n"
            "    file_type: verilogSource\n"
            "    files: [dendra_model_tb.v]\n\n"
            "targets:\n"
            "  default:\n"
            "    filesets: [rtl]\n"
            "    toplevel: \"dendra_model\"\n"
            "  sim:\n"
            "    description: Check the answers to the test rows\n"
            "    filesets: [rtl, bench]\n"
            "    toplevel: dendra_model_tb\n"
            "    flow: sim\n"
            "    flow_options:\n"
            "      tool: icarus\n");
}
