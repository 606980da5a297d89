# The papers' examples. DATA=DIR adds the tables that the project does not carry.

PAPER := $(BUILD)/paper

.PHONY: paper paper-examples paper-images
paper: ## reproduce the papers' examples and draw their figures in build/paper
	@VENV=$(VENV) scripts/setup build test paper
	@$(MAKE) paper-examples

paper-examples: $(BUILD)/dendra $(BUILD)/libdendra.so $(BUILD)/sim/sim.so
	@$(PYTHON) scripts/paper/perceptron.py $(PAPER) $(DATA)
	@$(PYTHON) scripts/paper/trees.py $(PAPER) $(DATA)

# Redraws those of the figures that the docs show.
paper-images: paper
	@for image in docs/images/*; do \
	  if [ -f $(PAPER)/$${image##*/} ]; then cp -v $(PAPER)/$${image##*/} $$image; fi; done
