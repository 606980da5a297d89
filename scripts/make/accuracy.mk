# The tables of docs/training.md. DATA holds NAME_train.csv and NAME_test.csv for each table.
# PARTS picks among tables, peers, sizes, balance, unknowns, one-class and fashion; TABLES picks tables.

.PHONY: accuracy
accuracy: DATA ?= tests/data
accuracy: ## measure the trainer beside boosted trees and a forest on the tables in DATA
	@VENV=$(VENV) scripts/setup build test bench
	@$(MAKE) $(BUILD)/dendra
	@$(PYTHON) scripts/bench/accuracy.py '$(DATA)' --parts $(PARTS) --tables $(TABLES)
