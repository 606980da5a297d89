# The example design for the iCEBreaker. MODEL=FILE.json puts your own model in its bitstream.

.PHONY: example chosen-example core-example flash-example

EXAMPLE := $(BUILD)/example
MODEL := $(EXAMPLE)/letter.json

example.BOARD := icebreaker
example.TOP := dendra_example
example.PINS := example.pcf
example.LINK := CORE_HZ=36000000
example.LINK_MAX_HZ := 36000000
example.PARAMETERS := $(example.LINK) IMAGE="$(EXAMPLE)/model/image.hex"
example.SOURCES := rtl/example/dendra_example.v
# The weights go into the UP5K's large RAMs, which leaves its block RAMs to the image.
example.DEFINES := -I$(EXAMPLE)/model -DDENDRA_SPRAM
# A tree model needs the multipliers.
example.SYNTH_FLAGS := -dsp
example.PNR_INPUTS := scripts/ice40_chains.py
example.PNR_FLAGS := --pre-pack scripts/ice40_chains.py --pre-place scripts/ice40_chains.py
EXAMPLE_OPTIONS := --cells 2

$(EXAMPLE)/letter.json: | $(BUILD)/dendra
	@mkdir -p $(@D)
	$(BUILD)/dendra train tests/data/letter_train.csv --pairs 1280 -o $@

$(EXAMPLE)/export.txt: FORCE
	@$(call write_if_changed,$(MODEL) $(EXAMPLE_OPTIONS))

$(EXAMPLE)/model/image.hex: $(MODEL) $(EXAMPLE)/export.txt $(BUILD)/dendra
	$(BUILD)/dendra export $(MODEL) $(EXAMPLE_OPTIONS) -o $(@D)

$(EXAMPLE)/netlist.json: $(EXAMPLE)/model/image.hex

# A model of step votes alone becomes logic, unless AS=core is given.
EXAMPLE_FORM = $(or $(filter core logic,$(AS)),$(if $(shell $(BUILD)/dendra info $(MODEL) --json 2>/dev/null | \
  grep '"nodes": 0,.*"margins": 0,'),logic,core))
EXAMPLE_DESIGN = $(if $(filter logic,$(EXAMPLE_FORM)),logic,example)

example: ## build an example for a board: [MODEL=FILE.json] [AS=core|logic]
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
