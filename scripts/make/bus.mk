# The bus shells: their proofs (formal.mk has the rules) and their lint.

BUS_PROOFS := registers wishbone axi-lite

registers.FILE := rtl/bus/dendra_registers.v
registers.BUG := s/if (offers && room)/if (offers)/

wishbone.FILE := rtl/bus/dendra_wishbone.v
wishbone.BUG := s/done_q <= access_o/done_q <= access_o \&\& whole_o/

axi-lite.FILE := rtl/bus/dendra_axi_lite.v
axi-lite.BUG := s/wants_read && !wants_write/wants_read \&\& !s_axil_awvalid/

BUS_RESULTS := $(foreach p,$(BUS_PROOFS),$(BUILD)/formal/$(p).proved $(BUILD)/formal/$(p).caught)
$(BUS_RESULTS): FORMAL_SOURCES = $(wildcard rtl/bus/*.v) tests/formal/stream_rules.v
$(BUS_RESULTS): $(wildcard rtl/bus/*.v)
test-formal: $(BUS_RESULTS)

LINTS += lint-bus
lint-bus:
	@$(foreach p,$(BUS_PROOFS),verilator --lint-only -Wall $(RTL_INCLUDES) $($(p).FILE) &&) true

tidy/tests/soc/firmware/cortex_m4.c: TIDY_FLAGS = --target=thumbv7em-none-eabi -ffreestanding \
  -fno-PIC -Wno-unused-command-line-argument

.PHONY: test-soc route-soc
SOC_TESTS = PYTHONPATH=$(BUILD)/python $(PYTHON) -m pytest -q tests/soc

test-soc: ## test both buses, and firmware that classifies and learns on a LiteX SoC and a Cortex-M4
	@VENV=$(VENV) scripts/setup build test embedded soc
	@$(MAKE) $(BUILD)/dendra python
	$(SOC_TESTS) $(if $(FILTER),-k '$(FILTER)')

route-soc: ## place and route that SoC for the ULX3S 25F
	@VENV=$(VENV) scripts/setup build test soc $(ecp5.SETUP)
	@$(MAKE) $(BUILD)/dendra python
	NEXTPNR=$(abspath $(ECP5_PREFIX)nextpnr-ecp5) $(SOC_TESTS) -s -k routes
