// Precompiled, and included before every Verilated model.
#include "verilated.h"
#include "verilated_dpi.h"
#include "verilated_vcd_c.h"

// Code that runs once is most of a model, and not worth optimising.
#undef VL_ATTR_COLD
#define VL_ATTR_COLD __attribute__((cold, optimize("O0")))
