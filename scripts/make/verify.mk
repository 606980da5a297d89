# Checks of the Verilog as hardware: the linter, and what is too slow for `make test`.

.PHONY: test-netlists ci-hardware

# ---- Every top, with Verilator's warnings on ----

LINTS += lint-verilog
VERILOG_LINT := verilator --lint-only -Wall $(RTL_INCLUDES) $(RTL_SOURCES) $(BOARD_SOURCES)

lint-verilog: $(foreach d,$(DESIGNS),$(if $(call family,$(d)),lint-verilog/$(d))) $(EXAMPLE)/model/image.hex
	@$(VERILOG_LINT) -I$(EXAMPLE)/model $(example.SOURCES) --top-module $(example.TOP)

lint-verilog/%:
	@$(VERILOG_LINT) --top-module $(call board_setting,$*,TOP) $(addprefix -G,$(call top_parameters,$*))

# ---- Synthesised netlists, from power-up, on the virtual USB bus ----

# The 245 board's top on the smallest ECP5, which routes in a minute.
small-ecp5-fifo.BOARD := ulx3s-85f-fifo
small-ecp5-fifo.DEVICE := $(ulx3s-25f.DEVICE)
small-ecp5-fifo.SHAPE := ENGINE=0 CELLS=8 LANES=2 DEPTH=256 FEATURES=32 CLASSES=32
small-ecp5-fifo.LINK := BOARD_ID=5 CORE_HZ=100000000 BAUD=0
small-ecp5-fifo.SYNTH_FLAGS := $(ulx3s-85f-fifo.SYNTH_FLAGS)
small-ecp5-fifo.PLACED := 1

# Two lanes on the HX8K. Its netlist is read back from its bitstream, and so has been through the
# chain scripts, the placer, the router and icepack.
packed-hx8k.BOARD := hx8k
packed-hx8k.SHAPE := ENGINE=0 CELLS=8 LANES=2 DEPTH=256 FEATURES=32 CLASSES=32
packed-hx8k.LINK := BOARD_ID=2 CORE_HZ=96000000 BAUD=6000000
packed-hx8k.PLACED := 1

NETLISTS := icebreaker small-ecp5-fifo packed-hx8k
NETLIST_SOURCES := $(wildcard tests/netlist/*.sv)
yosys_models = $(YOSYS_DATA)/$(call family,$(1))

# Yosys's own cell models, less their tests for open inputs, which Verilator refuses.
$(BUILD)/%/cell_models.v:
	@mkdir -p $(@D)
	@sed "s/\w* === 1'bz/1'b0/" $(call yosys_models,$*)/cells_sim.v > $@

$(BUILD)/%/netlist.v: $(BUILD)/%/netlist.json $(BUILD)/%/cell_models.v
	@yosys -q -p 'read_json $<; hierarchy -top $(call board_setting,$*,TOP)' \
	  -p 'setattr -mod -unset keep_hierarchy; flatten; splitnets; opt_clean -purge; rename -hide' \
	  -p 'write_verilog -noattr $@'
	@sed -i '/\.INITVAL_/d' $@

$(BUILD)/packed-hx8k/netlist.v: $(BUILD)/packed-hx8k/dendra.bin $(BUILD)/packed-hx8k/cell_models.v
	@iceunpack $< $(@D)/unpacked.txt
	@sed -n 's/-pullup yes //; /^set_io/p' $(call pin_files,packed-hx8k) > $(@D)/plain.pcf
	@icebox_vlog -s -c -n $(hx8k.TOP) -d ct256 -p $(@D)/plain.pcf $(@D)/unpacked.txt > $@
# It declares the ports a second time, as wires.
	@sed -i -E '/^wire /{s/ \b(clk_i|uart_[rt]x_[io]),//g; s/, \b(clk_i|uart_[rt]x_[io]);/;/}' $@

netlist_flags = -Wno-fatal -Wno-lint -Wno-style -Wno-MODDUP -Wno-MULTIDRIVEN -Wno-COMBDLY -Wno-INITIALDLY \
  -Wno-BLKANDNBLK --output-split-cfuncs 300 -DNO_ICE40_DEFAULT_ASSIGNMENTS \
  -I$(call yosys_models,$(1)) -v $(BUILD)/$(1)/cell_models.v \
  -DBOARD_TOP=$(call board_setting,$(1),TOP) $(if $(filter BAUD=0,$($(1).LINK)),-DFIFO) \
  -GCORE_HZ=$(call core_hz,$(1)) -GLINK_HZ=$(call link_hz,$(1))

$(foreach d,$(NETLISTS),$(eval $(call verilated_model,$(BUILD)/virtual/netlist-$(d),netlist_top,\
  $(NETLIST_SOURCES) $(BUILD)/$(d)/netlist.v,$$(call netlist_flags,$(d)),sim/virtual_board/fpga.cpp)))

$(BUILD)/netlist-test/model.json: $(BUILD)/dendra
	@mkdir -p $(@D)
	@$< train tests/data/iris_train.csv --pairs 96 -o $@
	@$< predict $@ tests/data/iris_test.csv --device ref > $(@D)/ref.csv

test-netlist/%: $(BUILD)/virtual/netlist-%/virtual-board $(BUILD)/netlist-test/model.json
	timeout 600 $< $* -- $(BUILD)/dendra predict $(BUILD)/netlist-test/model.json tests/data/iris_test.csv \
	  --device ftdi > $(BUILD)/netlist-test/$*.csv
	cmp $(BUILD)/netlist-test/ref.csv $(BUILD)/netlist-test/$*.csv

test-netlists: $(NETLISTS:%=test-netlist/%) ## classify on two synthesised netlists and an unpacked bitstream

ci-hardware: ## build the iCE40 bitstreams, a small ECP5 one and the example, and test the netlists
	@VENV=$(VENV) scripts/setup build $(ecp5.SETUP)
	@$(MAKE) --output-sync=target test-netlists \
	  $(foreach d,hx8k icebreaker small-ecp5-fifo example,$(call bitstream_file,$(d)))
# No simulation would notice if placing lost the ties of the block RAMs' open inputs.
	grep -q '^enum: CIB.JLSR0MUX' $(BUILD)/small-ecp5-fifo/routed.txt
