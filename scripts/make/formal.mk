# Proofs by induction. Each runs twice: on the design, where it must hold, and with a planted bug,
# where the solver must find a failing trace from power-up. A proof NAME sets:
#   NAME.FILE        the module's file; its properties stand under `ifdef PROVE_module
#   NAME.PARAMETERS  KEY=VALUE words
#   NAME.BUG         a sed command that breaks the file, or NAME.BUG_FILE
#   NAME.STEPS       the longest induction, and the longest trace to the bug (default 12)
#   NAME.READ, NAME.PASSES  more Yosys commands, run after reading and just before the solver

# ---- Queues and streams ----

PROOFS := skid fifo fifo-2 dual-clock-fifo dual-clock-fifo-2 rom search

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

# ---- The link: the credit count in each direction, and the handshake towards the line ----

PROOFS += request-credit reply-credit reply-stream

request-credit.FILE := rtl/link/dendra_link_buffer.v
request-credit.PARAMETERS := BUFFER_BITS=3
request-credit.BUG := s/ else if (body_i && full) fits_q <= 1.b0;//

reply-credit.FILE := rtl/link/dendra_link_sender.v
reply-credit.PARAMETERS := LINGER=4
reply-credit.BUG := s/phase_q == ANSWER && credit_q && /phase_q == ANSWER \&\& /

reply-stream.FILE := rtl/link/dendra_link_framer.v
reply-stream.BUG := s/if (move) begin/if (in_valid_i) begin/

# ---- Each vendor cell equals its portable twin ----

# Yosys's own models of the two primitives. Its solver cannot tell an open pin from a low one, so
# the pull-ups and pull-downs go; the wrappers leave no input open.
VENDOR_MODELS := $(BUILD)/formal/vendor_models.v

$(VENDOR_MODELS):
	@mkdir -p $(@D)
	@{ sed -n '/^module ICESTORM_LC/,/^endmodule/p' $(YOSYS_DATA)/ice40/cells_sim.v; \
	  sed -En '/^module (LUT2|LUT4|CCU2C)\b/,/^endmodule/p' $(YOSYS_DATA)/ecp5/cells_sim.v; } | \
	  sed "s/(\w* === 1'bz) ? 1'b. : //" > $@

# $(call twin_proof,NAME,TOP,PARAMETERS,BUG)
define twin_proof
PROOFS += $(1)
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

# ---- The rules ----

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

TESTS += test-formal
test-formal: $(PROOFS:%=$(BUILD)/formal/%.proved) $(PROOFS:%=$(BUILD)/formal/%.caught) ## run the proofs
