# The tables of docs/training.md. DATA holds NAME_train.csv and NAME_test.csv for each table.
# PARTS picks among tables, sizes, unknowns, one-class, time and fashion.

.PHONY: accuracy
accuracy: DATA ?= tests/data
accuracy: ## measure the trainer beside XGBoost, a forest and an MLP on the tables in DATA
	@VENV=$(VENV) scripts/setup build test bench
	@$(MAKE) $(BUILD)/dendra
	@mkdir -p $(BUILD)/bench
	@$(PYTHON) scripts/bench/accuracy.py '$(DATA)' $(PARTS)
