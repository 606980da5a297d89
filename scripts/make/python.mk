# The Python package, ready to import from build/python. Wheels take its compiled parts.

PACKAGE := $(BUILD)/python/dendra
PYTHON_INCLUDE ?= $(shell python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')
BINDING_SOURCES := $(wildcard host/python/*.c)
$(BUILD)/obj/host/python/%.o: C_FLAGS += -isystem $(PYTHON_INCLUDE)
tidy/host/python/%.c: C_FLAGS += -isystem $(PYTHON_INCLUDE)

.PHONY: python
python: $(PACKAGE)/_native.abi3.so ## build the Python package in build/python
python: $(patsubst host/python/dendra/%,$(PACKAGE)/%,$(wildcard host/python/dendra/*.py))
python: $(DESIGNS:%=$(PACKAGE)/sim/%.so)

$(PACKAGE)/_native.abi3.so: $(call objects,obj,$(BINDING_SOURCES)) $(LIBRARY_OBJECTS)
	@echo "LD $@"
	@mkdir -p $(@D)
	@$(CC) -shared -Wl,-Bsymbolic $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(PACKAGE)/%.py: host/python/dendra/%.py
	@install -D -m 644 $< $@

$(PACKAGE)/sim/%.so: $(BUILD)/sim/%.so
	@install -D $< $@

# auditwheel copies in the libraries that a bare system lacks. It finds patchelf on the path.
.PHONY: wheel
wheel: ## build a wheel that installs with no compiler, in build/wheel
	@VENV=$(VENV) scripts/setup build wheel
	rm -rf $(BUILD)/wheel
	$(PYTHON) -m pip wheel --quiet --no-deps -w $(BUILD)/wheel/plain .
	PATH="$(abspath $(VENV))/bin:$$PATH" auditwheel repair -w $(BUILD)/wheel $(BUILD)/wheel/plain/*.whl
	rm -r $(BUILD)/wheel/plain

TESTS += test-python
test-python: python $(BUILD)/dendra
	PYTHONPATH=$(BUILD)/python $(PYTHON) -m pytest -q tests/python $(if $(FILTER),-k '$(FILTER)')
