# Bitstreams: `make bitstream BOARD=NAME [ENGINE=tree]` builds the design NAME or NAME-tree in
# build/DESIGN. Beside BOARD, SHAPE and LINK, a design's file in constraints/designs may set:
#   DESIGN.DEFINES, DESIGN.SYNTH_FLAGS   for Yosys's read_verilog, and synth_ice40 or synth_ecp5
#   DESIGN.SEED, DESIGN.PNR_FLAGS        for nextpnr
#   DESIGN.PNR_INPUTS                    the files that those flags name
#   DESIGN.PLACED                        1 has scripts/placer place the array, in nextpnr's stead
#   DESIGN.SOURCES, DESIGN.PARAMETERS    more Verilog, and the parameters of a top of its own
# and any setting of constraints/boards.mk. The command line overrides them: hx8k.SEED=2.

include constraints/boards.mk
BOARD_SOURCES := $(wildcard rtl/board/*.v)
YOSYS_DATA = $(dir $(realpath $(shell command -v yosys)))../share/yosys

# Each function takes a design's name.
# $(call board_setting,DESIGN,KEY)
board_setting = $(or $($(1).$(2)),$($($(1).BOARD).$(2)))
family = $(call board_setting,$(1),FAMILY)
link_setting = $(patsubst $(2)=%,%,$(filter $(2)=%,$($(1).LINK)))
core_hz = $(call link_setting,$(1),CORE_HZ)
link_divisor = $(shell expr \( $(call core_hz,$(1)) - 1 \) / $(call board_setting,$(1),LINK_MAX_HZ) + 1)
link_hz = $(shell expr $(call core_hz,$(1)) / $(call link_divisor,$(1)))
top_parameters = $(or $($(1).PARAMETERS),$($(1).SHAPE) $($(1).LINK) LINK_DIVISOR=$(call link_divisor,$(1)))
pin_files = $(addprefix constraints/pins/,$(call board_setting,$(1),PINS))
synthesis_sources = $(RTL_SOURCES) $(BOARD_SOURCES) $($(1).SOURCES) \
  $(wildcard rtl/vendor/$(call family,$(1))/*.v)
bitstream_file = $(BUILD)/$(1)/dendra.$($(call family,$(1)).SUFFIX)

megahertz = $(shell awk 'BEGIN { printf "%.6f", $(1) / 1e6 }')
# $(call write_if_changed,TEXT), so that a changed setting rebuilds what it concerns and no more.
write_if_changed = mkdir -p $(@D) && { printf '%s\n' '$(1)' | cmp -s - $@ || printf '%s\n' '$(1)' > $@; }

# Always the pinned build, since the placer reads and writes its packed netlists.
ECP5_PREFIX := $(VENV)/bin/yowasp-

ice40.DEFINE := -DDENDRA_ICE40
ice40.SUFFIX := bin
ice40.SETUP := fpga
ice40.CLOCK_RULE = set_frequency link_clk $(1)
ice40.ROUTE = nextpnr-ice40 --json $(1)/netlist.json --pcf $(1)/pins.txt --asc $(1)/routed.txt

ecp5.DEFINE := -DDENDRA_ECP5
ecp5.SUFFIX := bit
ecp5.SETUP := fpga ecp5
ecp5.CLOCK_RULE = FREQUENCY NET "link_clk" $(1) MHZ;
ecp5.INPUTS := scripts/ecp5_carries.py
ecp5.READ = python3 $(ecp5.INPUTS) $(1)/netlist.json $(1)/trimmed.json && \
  $(ECP5_PREFIX)nextpnr-ecp5 --json $(1)/trimmed.json --lpf $(1)/pins.txt
ecp5.ROUTE = $(call ecp5.READ,$(1)) --textcfg $(1)/routed.txt

# -defer leaves the other family's modules, and the other boards', unelaborated.
synthesis_script = \
  read_verilog -defer $($(call family,$(1)).DEFINE) $($(1).DEFINES) $(RTL_INCLUDES) $(call synthesis_sources,$(1)); \
  chparam $(foreach p,$(call top_parameters,$(1)),-set $(subst =, ,$(p))) $$abstract\$(call board_setting,$(1),TOP); \
  synth_$(call family,$(1)) -top $(call board_setting,$(1),TOP) $($(1).SYNTH_FLAGS) -json $(BUILD)/$(1)/netlist.json

# scripts/check_timing.py judges the timing, so that a miss leaves its report behind.
# Placement is partly luck, so after a miss the script runs again, with a number to add to its seed.
SEED_STEPS := 0 100 200 300
route_command = export SEED=$$(($(or $($(1).SEED),1) + $$1)); \
  $(call $(call family,$(1)).$(if $($(1).PLACED),PLACE_AND_)ROUTE,$(BUILD)/$(1),$(1)) $(call board_setting,$(1),DEVICE) \
  --report $(BUILD)/$(1)/report.json --log $(BUILD)/$(1)/nextpnr.log \
  --quiet --timing-allow-fail --seed $$SEED $($(1).PNR_FLAGS)

.PHONY: bitstream load flash FORCE
.SECONDEXPANSION:

$(BUILD)/%/synthesis.ys: FORCE
	@$(call write_if_changed,$(call synthesis_script,$*))

$(BUILD)/%/route.sh: FORCE
	@$(call write_if_changed,$(call route_command,$*))

$(BUILD)/%/netlist.json: $(BUILD)/%/synthesis.ys $$(call synthesis_sources,$$*) $(RTL_HEADERS)
	@echo "SYNTH $*"
	@yosys -q -l $(@D)/yosys.log -s $<

# nextpnr works out the core's clock from the PLL's settings; it cannot see through the divider.
$(BUILD)/%/pins.txt: $$(call pin_files,$$*) $(BUILD)/%/synthesis.ys
	@cat $(call pin_files,$*) > $@
	@[ $(call link_divisor,$*) = 1 ] || \
	  echo '$(call $(call family,$*).CLOCK_RULE,$(call megahertz,$(call link_hz,$*)))' >> $@

$(BUILD)/%/routed.txt: $(BUILD)/%/route.sh $(BUILD)/%/netlist.json $(BUILD)/%/pins.txt \
  $$($$*.PNR_INPUTS) $$(if $$($$*.PLACED),$$(PLACER_INPUTS)) $$($$(call family,$$*).INPUTS)
	@echo "ROUTE $*"
	@rm -f $(call bitstream_file,$*) $(@D)/report.json
	@for step in $(SEED_STEPS); do \
	  [ $$step = 0 ] || echo "ROUTE $* again, with another seed"; \
	  sh $< $$step || exit; \
	  python3 scripts/check_timing.py $(@D)/report.json \
	    $(call core_hz,$*) $(call link_hz,$*) $(call board_setting,$*,PIN_HZ) && exit; \
	done; echo "$*: no seed met the timing; lower its CORE_HZ" >&2; exit 1

$(BUILD)/%/dendra.bin: $(BUILD)/%/routed.txt
	icepack $< $@

$(BUILD)/%/dendra.bit: $(BUILD)/%/routed.txt
	$(ECP5_PREFIX)ecppack --compress $< $@

ENGINE := array
CHOSEN := $(BOARD)$(patsubst %,-%,$(filter-out array,$(ENGINE)))
CHOICES = $(strip $(foreach d,$(DESIGNS),$(if $(call family,$(d)),$(d))))

bitstream: ## build a board's bitstream: BOARD=NAME [ENGINE=tree]
	$(if $(call family,$(CHOSEN)),,$(error no design "$(CHOSEN)"; BOARD=NAME [ENGINE=tree] picks one of: $(CHOICES)))
	@VENV=$(VENV) scripts/setup build $($(call family,$(CHOSEN)).SETUP)
	@$(MAKE) $(call bitstream_file,$(CHOSEN))

# The driver's table of USB chips: one line for each design that has a board.
$(BUILD)/gen/wirings.inc: scripts/make/fpga.mk constraints/boards.mk $(DESIGN_FILES)
	@mkdir -p $(@D)
	@printf '{"%s", %s, %s},\n' $(foreach d,$(CHOICES),'$(call board_setting,$(d),USB_NAME)' \
	  $(call board_setting,$(d),USB_ID) $(call link_setting,$(d),BAUD)) > $@
$(BUILD)/obj/driver/ftdi_bus.o $(BUILD)/san/driver/ftdi_bus.o tidy/driver/ftdi_bus.c: $(BUILD)/gen/wirings.inc

$(BUILD)/find-board: $(call objects,obj,scripts/find_board.c) $(LIBRARY_OBJECTS)
	@echo "LD $@"
	@$(CC) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

# $(call program_command,DESIGN,load|flash). A design with a BOARD_ID must answer afterwards.
loaded_as = $(or $(call board_setting,$(1),LOADED_AS),$($(1).BOARD))
program_command = $(MAKE) $(BUILD)/find-board $(BUILD)/dendra && \
  scripts/program-board $(2) $(call bitstream_file,$(1)) $($(call loaded_as,$(1)).USB_ID) \
  '$($(call loaded_as,$(1)).USB_NAME)' $(if $(call link_setting,$(1),BOARD_ID),$($(1).BOARD))

load: bitstream ## build it, and run it on the board until the power goes
	$(call program_command,$(CHOSEN),load)

flash: bitstream ## build it, and write it to the board's flash
	$(call program_command,$(CHOSEN),flash)
