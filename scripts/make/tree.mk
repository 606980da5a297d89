# The tree engine's bench, with one unit and with several.

TREE_SOURCES := $(wildcard rtl/tree/*.v) rtl/common/dendra_skid.v

$(BUILD)/tree-bench-%: tests/rtl/tree_bench.v $(TREE_SOURCES) $(RTL_HEADERS)
	@mkdir -p $(@D)
	@iverilog -g2005 $(RTL_INCLUDES) -s tree_bench -Ptree_bench.LANES=$* -o $@ $< $(TREE_SOURCES)

TESTS += test-tree-bench
test-tree-bench: $(BUILD)/tree-bench-4 $(BUILD)/tree-bench-8
	@for bench in $^; do vvp -n $$bench || exit 1; done

test-cli: | $(if $(FILTER),,$(BUILD)/virtual/icebreaker-tree/virtual-board)
