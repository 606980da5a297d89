// A model, ready for one device.
#pragma once

#include "device/fpga/fpga.h"
#include "model/encoder.h"

struct fpga_program {
  const dendra_model *model;
  encoder *encoder;
  engine_plan plan;
};
