# Proofs by induction. Each runs twice: on the design, where it must hold, and with a planted bug,
# where the solver must find a failing trace from power-up. A proof NAME sets:
#   NAME.FILE        the module's file; its properties stand under `ifdef PROVE_module
#   NAME.PARAMETERS  KEY=VALUE words
#   NAME.BUG         a sed command that breaks the file, or NAME.BUG_FILE
#   NAME.STEPS       the longest induction, and the longest trace to the bug (default 12)
#   NAME.READ, NAME.PASSES  more Yosys commands, run after reading and just before the solver

PROOFS += skid fifo fifo-2 dual-clock-fifo dual-clock-fifo-2 rom search

skid.FILE := rtl/common/dendra_skid.v
skid.PARAMETERS := WIDTH=2
skid.BUG := s/if (spare_free_q) spare_data_q/spare_data_q/

fifo.FILE := rtl/common/dendra_fifo.v
fifo.PARAMETERS := WIDTH=2 DEPTH=8
fifo.BUG := s/if (pop) out_data_q/if (stored_q) out_data_q/

fifo-2.FILE := rtl/common/dendra_fifo.v
fifo-2.PARAMETERS := WIDTH=2 DEPTH=2
fifo-2.BUG := s/write_next != read_q/write_q != read_q/

dual-clock-fifo.FILE := rtl/common/dendra_dual_clock_fifo.v
dual-clock-fifo.PARAMETERS := WIDTH=1 DEPTH=4
dual-clock-fifo.BUG := s/pop ? read_next != write_seen/pop ? read_q != write_seen/
dual-clock-fifo.STEPS := 20
dual-clock-fifo.PASSES := clk2fflogic

dual-clock-fifo-2.FILE := rtl/common/dendra_dual_clock_fifo.v
dual-clock-fifo-2.PARAMETERS := WIDTH=1 DEPTH=2
dual-clock-fifo-2.BUG := s/push ? write_next != write_limit/push ? write_q != write_limit/
dual-clock-fifo-2.PASSES := clk2fflogic

rom.FILE := rtl/common/dendra_rom.v
rom.PARAMETERS := BYTES=3
rom.BUG := s/if (advance) valid_q/valid_q/

search.FILE := rtl/encoder/dendra_search.v
search.PARAMETERS := WORDS=256
search.BUG := s/EMIT && !out_valid_q/EMIT/
search.STEPS := 20
# Any table at all: the memory's output is left to the solver.
search.READ := proc; cutpoint t:$$memrd*

FORMAL_SOURCES := $(RTL_SOURCES) $(wildcard tests/formal/*.v)
proof_top = $(basename $(notdir $($(1).FILE)))
bug_file = $(or $($(1).BUG_FILE),$($(1).FILE))
# $(call prove,NAME,SOURCES,SAT_OPTIONS)
prove = yosys -q -l $@.log -p '\
  read_verilog -formal -defer -DPROVE_$(call proof_top,$(1)) $(RTL_INCLUDES) $(2); \
  hierarchy -top $(call proof_top,$(1)) $(foreach p,$($(1).PARAMETERS),-chparam $(subst =, ,$(p))); \
  $($(1).READ); proc; flatten; memory -nordff; opt -fast -keepdc; $($(1).PASSES); opt_clean; \
  sat -show-ports -prove-asserts -set-assumes -maxsteps $(or $($(1).STEPS),12) $(3)'

$(BUILD)/formal/%.proved: $(FORMAL_SOURCES) $(RTL_HEADERS)
	@mkdir -p $(@D)
	@$(call prove,$*,$(FORMAL_SOURCES),-tempinduct -verify)
	@echo "PROVED $*" | tee $@

$(BUILD)/formal/%.caught: $(FORMAL_SOURCES) $(RTL_HEADERS)
	@mkdir -p $(@D)
	@sed '$($*.BUG)' $(call bug_file,$*) > $@.v
	@$(call prove,$*,$@.v $(filter-out $(call bug_file,$*),$(FORMAL_SOURCES)),-tempinduct-baseonly -falsify)
	@grep -q 'model found for base case' $@.log
	@echo "CAUGHT the bug planted for $*" | tee $@

# Later files may add to PROOFS.
.SECONDEXPANSION:
TESTS += test-formal
test-formal: $$(foreach p,$$(PROOFS),$(BUILD)/formal/$$(p).proved $(BUILD)/formal/$$(p).caught) ## run the proofs
