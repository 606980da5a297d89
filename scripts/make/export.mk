# The library holds the text of the Verilog and the C that exports are assembled from.

SHIPPED := rtl/dendra_core.v driver/dendra_bus.h $(BUILD)/gen/dendra_registers.h \
  $(BUILD)/gen/dendra_array_defs.h $(sort $(wildcard \
  $(foreach d,common encoder front array tree bus vendor/*,rtl/$(d)/*.v rtl/$(d)/*.vh) \
  host/runtime/*.[ch] host/src/export/c/shipped/*.h))

GENERATED += $(BUILD)/gen/shipped.inc
$(foreach flavour,obj san,$(BUILD)/$(flavour)/host/src/export/shipped.o): $(BUILD)/gen/shipped.inc

$(BUILD)/gen/shipped.inc: $(SHIPPED)
	@for file in $^; do \
	  printf '{"%s", ""\n' $${file#$(BUILD)/} && sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $$file && echo '},'; \
	done > $@

# ---- Exports under other people's tools: a cross-compiler, QEMU, FuseSoC and a synthesised netlist ----

.PHONY: test-exports bench-microcontroller

test-exports: ## run exported C on Cortex-M processors, and exported Verilog in FuseSoC and as a netlist
	@VENV=$(VENV) scripts/setup build test embedded
	@$(MAKE) $(BUILD)/dendra
	PYTHONPATH=scripts/cortex_m PATH="$(abspath $(VENV))/bin:$$PATH" \
	  $(PYTHON) -m pytest -q tests/cli/exports_in_tools.py $(if $(FILTER),-k '$(FILTER)')

bench-microcontroller: ## compare exported C with emlearn on a Cortex-M4: TRAIN=FILE.csv TEST=FILE.csv
	$(if $(and $(TRAIN),$(TEST)),,$(error name two tables of integers with TRAIN= and TEST=))
	@VENV=$(VENV) scripts/setup build test embedded emlearn
	@$(MAKE) $(BUILD)/dendra
	@$(PYTHON) scripts/cortex_m/compare.py $(TRAIN) $(TEST)

# The linter reads these programs with a small model's header.
FIRMWARE_TIDIES := tidy/tests/firmware/on_host.c tidy/scripts/cortex_m/firmware.c
$(FIRMWARE_TIDIES): private C_FLAGS += -isystem $(BUILD)/tidy-model
$(FIRMWARE_TIDIES): $(BUILD)/tidy-model/dendra_model.h
tidy/scripts/cortex_m/firmware.c: private TIDY_FLAGS = --target=thumbv6m-none-eabi -ffreestanding \
  -fno-PIC -Wno-unused-command-line-argument

$(BUILD)/tidy-model/dendra_model.h: $(BUILD)/dendra
	@$< export tests/data/cases/xor.json --as c -o $(@D)
