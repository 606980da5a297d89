# The array's own placer for iCE40 boards, and the proofs that its vendor cells equal their twins.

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
$(BUILD)/%/routed.txt: private export SEED = $(or $($*.SEED),1)
$(BUILD)/%/routed.txt: private export CORE_HZ = $(call core_hz,$*)
$(BUILD)/%/routed.txt: private export LINK_HZ = $(if $(call core_hz,$*),$(call link_hz,$*))

# Yosys's own models of the two primitives. Its solver cannot tell an open pin from a low one, so
# the pull-ups and pull-downs go; the wrappers leave no input open.
VENDOR_MODELS := $(BUILD)/formal/vendor_models.v
YOSYS_DATA = $(dir $(shell command -v yosys))../share/yosys

$(VENDOR_MODELS):
	@mkdir -p $(@D)
	@{ sed -n '/^module ICESTORM_LC/,/^endmodule/p' $(YOSYS_DATA)/ice40/cells_sim.v; \
	  sed -En '/^module (LUT2|LUT4|CCU2C)\b/,/^endmodule/p' $(YOSYS_DATA)/ecp5/cells_sim.v; } | \
	  sed "s/(\w* === 1'bz) ? 1'b. : //" > $@

TWIN_PROOFS := pair-ice40 pair-ecp5 fold-ice40 best-ice40
PROOFS += $(TWIN_PROOFS)

# $(call twin_proof,NAME,TOP,PARAMETERS,BUG)
define twin_proof
$(1).FILE := tests/formal/$(2).v
$(1).PARAMETERS := $(3)
$(1).BUG_FILE := rtl/vendor/$(lastword $(subst -, ,$(1)))/dendra_$(subst -,_,$(1)).v
$(1).BUG := $(4)
$(1).READ := read_verilog -nooverwrite $(VENDOR_MODELS) rtl/vendor/*/*.v; hierarchy -check -top $(2)
$(1).PASSES := setundef -undriven -anyseq; setundef -zero -init
$(BUILD)/formal/$(1).proved $(BUILD)/formal/$(1).caught: $(VENDOR_MODELS) $(wildcard rtl/vendor/*/*.v)
endef
$(eval $(call twin_proof,pair-ice40,pair_twins,ECP5=0,s/{I0 | I3/{I0 ^ I3/))
$(eval $(call twin_proof,pair-ecp5,pair_twins,ECP5=1,s/h0008/h000E/))
$(eval $(call twin_proof,fold-ice40,soma_twins,,s/I0 ^ I3/I0 | I3/))
$(eval $(call twin_proof,best-ice40,soma_twins,,s/I0 | I1 & I3/I0 | I3/))
