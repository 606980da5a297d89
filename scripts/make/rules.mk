# The tables of docs/rules.md. DATA holds NAME_train.csv and NAME_test.csv for any of letter,
# satellite, pendigits and spam. PARTS picks among sizes and unknowns.

.PHONY: bench-rules
bench-rules: DATA ?= tests/data
bench-rules: ## measure the accuracy and the LUTs of `--method rules` on the tables in DATA
	@VENV=$(VENV) scripts/setup build test bench fpga
	@$(MAKE) $(BUILD)/dendra
	@mkdir -p $(BUILD)/bench
	@$(PYTHON) scripts/bench/rules.py '$(DATA)' $(PARTS)
