# The figures of docs/learning.md.

.PHONY: bench-learning
bench-learning: ## measure learning on the device: DATA=DIR SETS='NAME:WINDOW:HOP ...'
	$(if $(and $(DATA),$(SETS)),,$(error name a folder with DATA= and its recordings with SETS=))
	@VENV=$(VENV) scripts/setup build test
	@$(MAKE) $(BUILD)/dendra python
	@rm -rf $(BUILD)/learning
	@PYTHONPATH=$(BUILD)/python $(PYTHON) scripts/bench/learning.py $(DATA) $(SETS)
