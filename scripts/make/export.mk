# The library holds the text of the Verilog and the C that exports are assembled from.

SHIPPED := rtl/dendra_core.v driver/dendra_bus.h $(BUILD)/gen/dendra_registers.h $(sort $(wildcard \
  $(foreach d,common encoder front array tree bus vendor/*,rtl/$(d)/*.v rtl/$(d)/*.vh) \
  host/runtime/*.[ch] host/src/export/c/shipped/*.h))

GENERATED += $(BUILD)/gen/shipped.inc
$(foreach flavour,obj san,$(BUILD)/$(flavour)/host/src/export/shipped.o): $(BUILD)/gen/shipped.inc

$(BUILD)/gen/shipped.inc: $(SHIPPED)
	@for file in $^; do \
	  printf '{"%s", ""\n' $${file#$(BUILD)/} && sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $$file && echo '},'; \
	done > $@
