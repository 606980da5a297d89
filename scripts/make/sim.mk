# Verilated models, and the plug-ins behind the `sim` device: build/sim/NAME.so for each of DESIGNS.
# A name in TEST_DESIGNS needs only NAME.SHAPE; it is built for the tests, and opens as sim:NAME.

VERILATED := $(BUILD)/verilated
VERILATOR_INCLUDE = $(shell verilator --getenv VERILATOR_ROOT 2>/dev/null)/include
VERILATOR_FLAGS := --cc --prefix Vmodel -O3 --x-assign fast --x-initial fast --output-split 0 \
  --no-timing --timescale 1ns/1ps sim/model.vlt
VERILATED_CXX = $(CXX) -std=gnu++17 -O1 -fPIC -fvisibility=hidden -pthread \
  -isystem $(VERILATOR_INCLUDE) -isystem $(VERILATOR_INCLUDE)/vltstd
VERILATED_RUNTIME := $(VERILATED)/runtime.o

# Verilator's own sources, compiled once for all models. Simulation spends no time in them.
$(VERILATED_RUNTIME):
	@mkdir -p $(@D)
	@echo "CXX $@"
	@printf '#include "verilated%s.cpp"\n' '' _threads _vcd_c > $(@:.o=.cpp)
	@$(VERILATED_CXX) -O0 -c $(@:.o=.cpp) -o $@

$(VERILATED)/model.h.gch: sim/model.h
	@mkdir -p $(@D)
	@echo "CXX $@"
	@cp $< $(@D)
	@$(VERILATED_CXX) -x c++-header -c $(@D)/model.h -o $@

# $(call verilated_model,DIR,TOP,SOURCES,FLAGS[,HARNESS]) gives DIR/Vmodel.h and DIR/model.o.
# The model, and the harness if one is named, are one unit, as Verilator's headers are slow to read.
define verilated_model
$(1).options: FORCE
	@$$(call write_if_changed,$$(VERILATOR_FLAGS) --top-module $(2) $(4) $(3))
$(1)/model.cpp: $(1).options $(3) $$(RTL_HEADERS) sim/model.vlt
	@rm -rf $(1) && mkdir -p $(1)
	@echo "VERILATE $(1)"
	@verilator $$(VERILATOR_FLAGS) $$(RTL_INCLUDES) --Mdir $(1) --top-module $(2) $(4) $(3)
	@cd $(1) && printf '#include "%s"\n' Vmodel*.cpp $(5) > model.cpp
$(1)/Vmodel.h: $(1)/model.cpp ;
$(1)/model.o: $(1)/model.cpp $(VERILATED)/model.h.gch
	@echo "CXX $$@"
	@$$(VERILATED_CXX) -include $(VERILATED)/model.h -I. -I$(1) -Ihost/include -Ihost/src -Idriver \
	  -MMD -MP -c $$< -o $$@
-include $(1)/model.d
endef

# The link's tests put a stand-in behind it, and give it the smallest board's buffer.
# NAME.SIM_SOURCES replaces the project's Verilog, and NAME.SIM_FLAGS goes to Verilator.
TEST_DESIGNS += echo
echo.SHAPE := ENGINE=0 CELLS=2 LANES=3 DEPTH=70000 FEATURES=300 CLASSES=400
echo.SIM_SOURCES := $(filter-out rtl/array/% rtl/tree/%,$(RTL_SOURCES)) tests/rtl/echo/dendra_array.v
echo.SIM_FLAGS := -GBUFFER_BITS=10

# The driver's checks get an array with one stuck bit: in a radius, in the sixth cell of lane 2.
TEST_DESIGNS += stuck
stuck.SHAPE := ENGINE=0 CELLS=8 LANES=3 DEPTH=128 FEATURES=8 CLASSES=4
stuck.SIM_SOURCES := $(filter-out %/dendra_group.v,$(RTL_SOURCES)) $(BUILD)/stuck/dendra_group.v
$(BUILD)/stuck/dendra_group.v: rtl/array/dendra_group.v
	@mkdir -p $(@D)
	@sed "s/(radii_q)/(radii_q | (n == 2 ? 80'd1 << 41 : 0))/" $< > $@

# Designs of one shape differ only in their pins, so the first of them serves for all.
sim_twin = $(firstword $(foreach e,$(DESIGNS),$(if $(filter-out $($(e).SHAPE),$($(1).SHAPE)),,$(e))) $(1))

define sim_plugin
$(call verilated_model,$(VERILATED)/$(1),dendra_sim,$(or $($(1).SIM_SOURCES),$(RTL_SOURCES)) \
  sim/dendra_sim.v,$($(1).SHAPE:%=-G%) --trace --trace-depth 4 --no-trace-params $($(1).SIM_FLAGS),sim/plugin.cpp)
$(BUILD)/sim/$(1).so: $(VERILATED)/$(call sim_twin,$(1))/model.o $(VERILATED_RUNTIME)
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(CXX) -shared -pthread -Wl,-z,defs $$(LDFLAGS) $$^ -o $$@
endef
$(foreach d,$(DESIGNS) $(TEST_DESIGNS),$(eval $(call sim_plugin,$(d))))

SIM_PLUGINS := $(DESIGNS:%=$(BUILD)/sim/%.so)
PRODUCTS += $(SIM_PLUGINS)

# `make test-unit TEST_PLUGINS= FILTER=...` skips them, for tests that simulate nothing.
TEST_PLUGINS := $(SIM_PLUGINS) $(TEST_DESIGNS:%=$(BUILD)/sim/%.so)
test-unit test-cli: | $(TEST_PLUGINS)

PREFIX ?= /usr/local
SIM_FOLDERS = -DSIM_INSTALL_FOLDER='"$(PREFIX)/lib/dendra"' -DSIM_BUILD_FOLDER='"$(abspath $(BUILD))/sim"'
$(BUILD)/obj/driver/sim_find.o $(BUILD)/san/driver/sim_find.o tidy/driver/sim_find.c: \
  C_FLAGS += $(SIM_FOLDERS)
