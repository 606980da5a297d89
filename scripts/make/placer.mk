# The array's own placer for full chips. A design asks for it with DESIGN.PLACED.

PLACER_SOURCES := $(wildcard scripts/placer/*.c)
PLACER_INPUTS := $(BUILD)/anneal scripts/ice40_chains.py $(wildcard scripts/placer/*.py)

# Each takes a design's folder and its name, and ends in a call of nextpnr that takes more options.
ice40.PLACE_AND_ROUTE = $(call ice40.ROUTE,$(1)) --pre-pack scripts/ice40_chains.py \
  --pre-place scripts/ice40_chains.py --pre-place scripts/placer/ice40.py
ecp5.PLACE_AND_ROUTE = $(call ecp5.READ,$(1)) $(call board_setting,$(2),DEVICE) --quiet \
  --pack-only --write $(1)/packed.json --log $(1)/packing.log && \
  python3 scripts/placer/ecp5.py $(1) && \
  $(ECP5_PREFIX)nextpnr-ecp5 --no-pack --json $(1)/placed.json --lpf $(1)/clocks.txt --textcfg $(1)/routed.txt

$(BUILD)/anneal: $(PLACER_SOURCES) scripts/placer/chip.h
	@mkdir -p $(@D)
	@echo "CC $@"
	@$(CC) -std=gnu17 -O2 -flto -ffp-contract=off -Wall -Wextra -Ihost/src $(PLACER_SOURCES) -lm -o $@

$(BUILD)/%/routed.txt: private export PLACER = $(BUILD)/anneal
$(BUILD)/%/routed.txt: private export PYTHONDONTWRITEBYTECODE = 1
$(BUILD)/%/routed.txt: private export CORE_HZ = $(call core_hz,$*)
$(BUILD)/%/routed.txt: private export LINK_HZ = $(if $(call core_hz,$*),$(call link_hz,$*))
