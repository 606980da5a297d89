# The example for a model of step votes, as logic. `make example MODEL=FILE.json` comes here for
# such a model, and takes BOARD, CLOCK in hertz, and OPTIONS for `dendra export`.

.PHONY: logic-example

LOGIC := $(BUILD)/logic
# Clocks that each board's PLL can make, and that the usual stages meet with room to spare.
icebreaker.LOGIC_HZ := 36000000
hx8k.LOGIC_HZ := 96000000
LOGIC_HZ = $(or $(CLOCK),$($(logic.BOARD).LOGIC_HZ),100000000)

logic.BOARD := $(patsubst %-fifo,%,$(or $(BOARD),icebreaker))
logic.TOP := dendra_logic_example
logic.LINK := CORE_HZ=$(LOGIC_HZ)
logic.LINK_MAX_HZ := $(LOGIC_HZ)
logic.PARAMETERS = $(logic.LINK) ECP5=$(if $(filter ecp5,$(call family,logic)),1,0) \
  PLL_PAD=$(if $(filter icebreaker,$(logic.BOARD)),1,0)
logic.SOURCES := rtl/example/dendra_logic_example.v $(LOGIC)/model/dendra_model.v
logic.DEFINES := -I$(LOGIC)/model

$(LOGIC)/export.txt: FORCE
	@$(call write_if_changed,$(MODEL) $(OPTIONS))

$(LOGIC)/model/dendra_model.v: $(MODEL) $(LOGIC)/export.txt $(BUILD)/dendra
	$(BUILD)/dendra export $(MODEL) --as logic $(OPTIONS) -o $(@D)

logic-example:
	$(if $(call family,logic),,$(error no board "$(BOARD)"))
	@VENV=$(VENV) scripts/setup build $($(call family,logic).SETUP)
	@$(MAKE) $(call bitstream_file,logic)
	@python3 scripts/logic_report.py $(LOGIC)/report.json $(LOGIC)/model/dendra_model.vh
