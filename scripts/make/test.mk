# Criterion suites (tests/unit) and end-to-end runs (tests/cli). Both run from the project's root.
# Pick some with FILTER: `make test-unit FILTER='cpu/*'`, `make test-cli FILTER=plot`.
# A part adds what its tests need to the prerequisites of test-unit or test-cli.

UNIT_SOURCES := $(wildcard tests/unit/*.c tests/support/*.c)
$(BUILD)/san/tests/%.o: C_FLAGS += -Itests -Wno-missing-prototypes -Wno-missing-field-initializers

$(BUILD)/unit-tests: $(call objects,san,$(UNIT_SOURCES)) $(SANITIZED_OBJECTS)
	@echo "LD $@"
	@$(CC) $(SANITIZE) $^ $(LIBRARY_LIBS) -lcriterion -o $@

TESTS += test-unit test-cli
# Criterion has passed a test by the time that its leaks are found, so the reports are read here.
test-unit: $(BUILD)/unit-tests
	@rm -f $(BUILD)/asan.*
	@ASAN_OPTIONS=log_path=$(abspath $(BUILD))/asan $< --jobs 2 $(if $(FILTER),--filter '$(FILTER)'); \
	  status=$$?; ! cat $(BUILD)/asan.* 2>/dev/null && exit $$status

test-cli: $(BUILD)/dendra
	$(PYTHON) -m pytest -q tests/cli $(if $(FILTER),-k '$(FILTER)')
