# Every task of the project; `make help` lists them. Each part has its rules in scripts/make.
# A part adds to PRODUCTS (built by `make`), TESTS (run by `make test`) and LINTS (`make lint`).

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

BUILD := build
VENV ?= $(BUILD)/venv
PYTHON := $(VENV)/bin/python
VERSION := $(shell sed -n 's/^.define DENDRA_VERSION "\(.*\)"/\1/p' host/include/dendra.h)

DESIGN_FILES := $(sort $(wildcard constraints/designs/*.mk))
include $(DESIGN_FILES)
include scripts/make/host.mk
include $(filter-out %/host.mk,$(sort $(wildcard scripts/make/*.mk)))

.PHONY: all demo test check lint clean help $(TESTS) $(LINTS)

all: $(PRODUCTS) ## build the program, the libraries and the simulators

demo: ## install what is missing, then train and classify on every device
	@scripts/setup build
	@$(MAKE) $(BUILD)/dendra $(BUILD)/sim/sim.so
	@scripts/demo

test: ## install what is missing, then run every test
	@VENV=$(VENV) scripts/setup build test
	@$(MAKE) --output-sync=target check

check: $(TESTS)

lint: ## install what is missing, then run the linters
	@VENV=$(VENV) scripts/setup build test lint
	@$(MAKE) --output-sync=target $(LINTS)

clean: ## remove all that was built
	rm -rf $(BUILD)

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile scripts/make/*.mk | awk -F'|' '{printf "%-11s %s\n", $$1, $$2}'
