# The array's own placer for iCE40 boards. A design asks for it through PNR_INPUTS and PNR_FLAGS.

PLACER_SOURCES := $(wildcard scripts/placer/*.c)
PLACER_INPUTS := $(BUILD)/anneal scripts/ice40_chains.py $(wildcard scripts/placer/*.py)
PLACER_FLAGS := --pre-pack scripts/ice40_chains.py --pre-place scripts/ice40_chains.py \
  --pre-place scripts/placer/place.py

$(BUILD)/anneal: $(PLACER_SOURCES) scripts/placer/chip.h
	@mkdir -p $(@D)
	@echo "CC $@"
	@$(CC) -std=gnu17 -O2 -flto -ffp-contract=off -Wall -Wextra -Ihost/src $(PLACER_SOURCES) -lm -o $@

$(BUILD)/%/routed.txt: private export PLACER = $(BUILD)/anneal
$(BUILD)/%/routed.txt: private export PYTHONDONTWRITEBYTECODE = 1
$(BUILD)/%/routed.txt: private export CORE_HZ = $(call core_hz,$*)
$(BUILD)/%/routed.txt: private export LINK_HZ = $(if $(call core_hz,$*),$(call link_hz,$*))
