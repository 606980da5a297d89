# The example design for the iCEBreaker. MODEL=FILE.json puts your own model in it.

.PHONY: example chosen-example core-example flash-example test-node

EXAMPLE := $(BUILD)/example
MODEL := $(EXAMPLE)/letter.json

example.BOARD := icebreaker
example.TOP := dendra_example
example.PINS := example.pcf
example.LINK := CORE_HZ=36000000
example.LINK_MAX_HZ := 36000000
example.PARAMETERS := $(example.LINK) SMOOTH=$(or $(SMOOTH),1) IMAGE="$(EXAMPLE)/model/image.hex"
example.SOURCES := $(wildcard rtl/example/dendra_example*.v)
example.DEFINES = -I$(EXAMPLE)/model $(shell cat $(EXAMPLE)/memories.txt)
# A tree model needs the multipliers.
example.SYNTH_FLAGS := -dsp
example.PNR_INPUTS := scripts/ice40_chains.py
example.PNR_FLAGS := --pre-pack scripts/ice40_chains.py --pre-place scripts/ice40_chains.py
model_says = $(shell $(BUILD)/dendra info $(MODEL) --json 2>/dev/null | grep '$(1)')
TAKES_SAMPLES = $(call model_says,"window": [1-9])
# With one cell, the weights leave one of the four large RAMs to a sensor's samples.
EXAMPLE_OPTIONS = --cells $(if $(TAKES_SAMPLES),1,2)
# The first free block of the flash after the bitstream.
EXAMPLE_IMAGE_ADDRESS := 131072

$(EXAMPLE)/letter.json: | $(BUILD)/dendra
	@mkdir -p $(@D)
	$(BUILD)/dendra train tests/data/letter_train.csv --pairs 1280 -o $@

$(EXAMPLE)/export.txt: FORCE
	@$(call write_if_changed,$(MODEL) $(EXAMPLE_OPTIONS))

$(EXAMPLE)/model/image.hex: $(MODEL) $(EXAMPLE)/export.txt $(BUILD)/dendra
	$(BUILD)/dendra export $(MODEL) $(EXAMPLE_OPTIONS) -o $(@D)

$(EXAMPLE)/memories.txt: $(EXAMPLE)/model/image.hex scripts/example_memories.py
	@python3 scripts/example_memories.py $(EXAMPLE)/model/dendra_model.vh $(EXAMPLE_IMAGE_ADDRESS) > $@

$(EXAMPLE)/synthesis.ys $(EXAMPLE)/netlist.json: $(EXAMPLE)/memories.txt

# All that the flash must hold: the bitstream, and the image in case that is not within it.
$(EXAMPLE)/dendra.bin: $(EXAMPLE)/routed.txt
	icepack $< $@
	@truncate --size $(EXAMPLE_IMAGE_ADDRESS) $@
	@tr a-f A-F < $(EXAMPLE)/model/image.hex | basenc --decode --base16 >> $@

# A model of step votes alone becomes logic, unless AS=core is given or it takes samples.
HAS_STEPS_ALONE = $(call model_says,"nodes": 0[^0-9].*"margins": 0[^0-9])
EXAMPLE_FORM = $(or $(filter core logic,$(AS)),$(if $(TAKES_SAMPLES),core),$(if $(HAS_STEPS_ALONE),logic),core)
EXAMPLE_DESIGN = $(if $(filter logic,$(EXAMPLE_FORM)),logic,example)

example: ## build an example for a board: [MODEL=FILE.json] [AS=core|logic] [SMOOTH=N]
	@VENV=$(VENV) scripts/setup build
	@$(MAKE) $(BUILD)/dendra
	@$(MAKE) chosen-example

chosen-example:
	@$(MAKE) $(EXAMPLE_FORM)-example

core-example:
	@VENV=$(VENV) scripts/setup build fpga
	@$(MAKE) $(call bitstream_file,example)

flash-example: example ## build it, and write it to the board's flash
	$(call program_command,$(EXAMPLE_DESIGN),flash)

test-node: $(BUILD)/dendra ## simulate the example with a model of recordings, through its pins
	@VENV=$(VENV) scripts/setup build test
	$(PYTHON) -m pytest -q tests/node

# What the example leaves out with its own small model of rows.
LINTS += lint-node
lint-node:
	@for top in front smooth flash; do $(VERILOG_LINT) --top-module dendra_$$top || exit; done
