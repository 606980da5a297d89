# Criterion suites (tests/unit) and end-to-end runs (tests/cli). Both run from the project's root.
# Pick some with FILTER: `make test-unit FILTER='cpu/*'`, `make test-cli FILTER=plot`.
# A part adds what its tests need to the prerequisites of test-unit or test-cli.

UNIT_SOURCES := $(wildcard tests/unit/*.c tests/support/*.c)
$(BUILD)/san/tests/%.o: C_FLAGS += -Itests -Wno-missing-prototypes

$(BUILD)/unit-tests: $(call objects,san,$(UNIT_SOURCES)) $(SANITIZED_OBJECTS)
	@echo "LD $@"
	@$(CC) $(SANITIZE) $^ $(LIBRARY_LIBS) -lcriterion -o $@

TESTS += test-unit test-cli
test-unit: $(BUILD)/unit-tests
	$< --jobs 2 $(if $(FILTER),--filter '$(FILTER)')

test-cli: $(BUILD)/dendra
	$(PYTHON) -m pytest -q tests/cli $(if $(FILTER),-k '$(FILTER)')
