// A model, made ready for the embeddable core.
#pragma once

#include "compile/engine.h"
#include "export/export.h"

// All 0 without a front end.
typedef struct {
  size_t ring_values, program_words; // the core's FRONT and PROGRAM
  size_t clocks;                     // for one window
} front_sizes;

typedef struct {
  front_sizes front;
  engine_shape shape;
  engine_plan plan;     // must have one pass
  size_t encoder_words; // the core's ENCODER; 0 for rows of codes
  uint8_t *image;       // from malloc
  size_t image_size;
} core_export;

// Sets the shape and the plan. What the options leave open is the least that holds the model.
dendra_status core_compile(const export_job *job, core_export *core, dendra_error *err);
// Writes the program that heads the image of a model of recordings.
dendra_status core_write_front_program(const struct model_front *front, FILE *image,
                                       front_sizes *sizes, dendra_error *err);
// Writes the encoder's table, which comes before the weights, and adds its length in words to
// *words.
dendra_status core_write_encoder_table(const export_job *job, const engine_pass *pass, FILE *image,
                                       size_t *words, dendra_error *err);
void core_write_files(export_job *job, const core_export *core);
// The one file of Verilog, its test bench and its FuseSoC description.
void core_write_module(export_job *job, const core_export *core);
// bus.c: the same behind a bus, with the driver. The shape is what the driver checks before a load.
void core_write_bus_module(export_job *job, const core_export *core);
void core_write_shape(export_job *job, const core_export *core);

// The parts that both kinds of module share. The core's image comes on the wires image_valid,
// _ready, _data and _last.
void core_begin_module(export_job *job);
void core_write_instance(export_job *job, const core_export *core, const char *reset);
void core_end_module(export_job *job, const char *modules, const core_export *core);
// Fills a memory named `bytes` with the image.
void core_write_bytes(export_job *job, const core_export *core);
// A bench has the constants ROWS, ROW_VALUES and PATIENCE, and the memories `values` and `answers`.
void core_begin_bench(export_job *job, const core_export *core);
void core_end_bench(export_job *job);

// All of an export for the core. Release *core even after a failure.
dendra_status core_build(export_job *job, core_export *core, dendra_error *err);
void core_release(core_export *core);
