# The figures of docs/benchmarks.md. PARTS picks among peers, imported, cpu, calls and commands.
# TABLES is a folder of further tables, each a NAME_train.csv and a NAME_test.csv.

tidy/scripts/bench/mlp16.c: C_FLAGS += -mavx2

.PHONY: bench
bench: ## time every path beside its peers
	@VENV=$(VENV) scripts/setup build test bench
	@$(MAKE) all python
	@mkdir -p $(BUILD)/bench
	@PYTHONPATH=$(BUILD)/python $(PYTHON) scripts/bench/main.py '$(TABLES)' $(PARTS)
