// A model, ready for one device.
#pragma once

#include "cpu/encoder.h"
#include "fpga/fpga.h"

struct fpga_program {
  const dendra_model *model;
  encoder *encoder;
  engine_plan plan;
};
