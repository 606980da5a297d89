# The array's own placer for iCE40 boards, and the proofs that its vendor cells equal their twins.

PLACER_SOURCES := $(wildcard scripts/placer/*.c)
PLACER_INPUTS := $(BUILD)/anneal scripts/ice40_chains.py $(wildcard scripts/placer/*.py)
PLACER_FLAGS := --pre-pack scripts/ice40_chains.py --pre-place scripts/ice40_chains.py \
  --pre-place scripts/placer/place.py

$(BUILD)/anneal: $(PLACER_SOURCES) scripts/placer/chip.h
	@mkdir -p $(@D)
	@echo "CC $@"
	@$(CC) -std=gnu17 -O2 -flto -ffp-contract=off -Wall -Wextra -Ihost/src $(PLACER_SOURCES) -lm -o $@

$(BUILD)/%/routed.txt: export PLACER = $(BUILD)/anneal
$(BUILD)/%/routed.txt: export SEED = $(or $($*.SEED),1)
$(BUILD)/%/routed.txt: export CORE_HZ = $(call core_hz,$*)
$(BUILD)/%/routed.txt: export LINK_HZ = $(call link_hz,$*)
