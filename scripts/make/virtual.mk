# The virtual board: a program for each design in build/virtual/DESIGN, which scripts/virtual-board
# builds when it is first wanted, and the stand-in libusb that they all preload.

VIRTUAL := $(BUILD)/virtual
STAND_IN := $(VIRTUAL)/libusb-stand-in.so
BOARD_DESIGNS := $(foreach d,$(DESIGNS),$(if $(call family,$(d)),$(d)))

# One real top for each FTDI chip, around an engine that is cheap to simulate.
SMALL_DESIGNS := small-hx8k small-ulx3s small-fifo
small-hx8k.BOARD := hx8k
small-ulx3s.BOARD := ulx3s-25f
small-fifo.BOARD := ulx3s-85f-fifo
$(foreach d,$(SMALL_DESIGNS), \
  $(eval $(d).SHAPE := ENGINE=0 CELLS=2 LANES=4 DEPTH=256 FEATURES=32 CLASSES=32) \
  $(eval $(d).LINK := $($($(d).BOARD).LINK)) \
  $(eval $(d).LINK_MAX_HZ := $(call board_setting,$($(d).BOARD),LINK_MAX_HZ)))

VIRTUAL_OBJECTS := $(call objects,obj,$(wildcard sim/virtual_board/*.c))
VIRTUAL_SOURCES := $(wildcard sim/virtual_board/*.sv) $(RTL_SOURCES) \
  $(filter-out %/dendra_clocks.v,$(BOARD_SOURCES))

$(STAND_IN): $(call objects,obj,$(wildcard sim/virtual_board/libusb/*.c))
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(CC) -shared -Wl,-z,defs $(LDFLAGS) $^ -pthread -o $@

virtual_flags = -DBOARD_TOP=$(call board_setting,$(1),TOP) \
  $(if $(filter BAUD=0,$($(1).LINK)),-DFIFO) $(if $(filter ecp5,$(call family,$(1))),-DESP32) \
  $(addprefix -G,$(call top_parameters,$(1)))

$(foreach d,$(BOARD_DESIGNS) $(SMALL_DESIGNS),$(eval $(call verilated_model,$(VIRTUAL)/$(d),virtual_top,\
  $(VIRTUAL_SOURCES),$$(call virtual_flags,$(d)),sim/virtual_board/fpga.cpp)))

$(VIRTUAL)/%/virtual-board: $(VIRTUAL)/%/model.o $(VIRTUAL_OBJECTS) $(VERILATED_RUNTIME) | $(STAND_IN)
	@echo "LD $@"
	@$(CXX) $(LDFLAGS) $^ $(shell pkg-config --libs popt jansson) -pthread -o $@

virtual_programs = $(1:%=$(VIRTUAL)/%/virtual-board)

# Criterion tests that need a board. The Python tests run them on virtual ones.
$(BUILD)/usb-tests: $(call objects,san,$(wildcard tests/usb/*.c tests/support/*.c)) \
  $(SANITIZED_OBJECTS)
	@echo "LD $@"
	@$(CC) $(SANITIZE) $^ $(LIBRARY_LIBS) -lcriterion -o $@

TESTED_BOARDS := $(filter-out ulx3s%-tree ulx3s-85f%,$(BOARD_DESIGNS))
TESTS := test-usb $(TESTS) # first, as it mostly waits
test-usb: $(call virtual_programs,$(SMALL_DESIGNS) $(TESTED_BOARDS)) $(BUILD)/usb-tests $(BUILD)/find-board \
  $(BUILD)/dendra $(BUILD)/dendra-san $(BUILD)/libdendra.so
	BOARDS='$(TESTED_BOARDS)' $(PYTHON) -m pytest -q tests/usb $(if $(FILTER),-k '$(FILTER)')

LINTS += lint-virtual
lint-virtual:
	@$(foreach d,small-fifo icebreaker-tree,verilator --lint-only -Wall $(RTL_INCLUDES) \
	  --top-module virtual_top $(call virtual_flags,$(d)) $(VIRTUAL_SOURCES) &&) true

.PHONY: test-boards soak list-virtual-boards

test-boards: $(BUILD)/dendra $(call virtual_programs,$(BOARD_DESIGNS)) ## run every design, the large ones too, on the virtual USB bus
	BOARDS='$(BOARD_DESIGNS)' $(PYTHON) -m pytest -q -s tests/usb/test_boards.py -k each_board

soak: $(BUILD)/dendra $(call virtual_programs,$(SMALL_DESIGNS)) ## send 100,000 rows over each kind of line, with errors
	NOISY_ROWS=100000 $(PYTHON) -m pytest -q tests/usb/test_recovery.py -k noisy_line

list-virtual-boards:
	@echo $(sort $(BOARD_DESIGNS)) $(if $(SMALL),$(SMALL_DESIGNS))
