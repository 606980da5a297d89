# The linters for C, C++, shell and Python. `make tidy FILES=...` checks some C files alone.

CODE_FOLDERS := $(wildcard host driver sim tests scripts)
C_FILES = $(shell find $(CODE_FOLDERS) -name '*.[ch]' -o -name '*.cpp' -o -name '*.hpp')
SHELL_FILES = .ci/run $(shell grep -rIlE '^.!/.*\b(ba)?sh$$' scripts tests)
FILES ?= $(C_FILES)

LINTS += lint-layers lint-runtime lint-format tidy lint-shell lint-python

lint-layers:
	@python3 scripts/check_layers.py

# The runtime stands alone: as C99 and as C++, with the compiler's own headers and no library.
FREESTANDING = -O2 -Wall -Wextra -Wpedantic -Werror -ffreestanding -nostdlib -nostdinc \
  -isystem $(shell $(CC) -print-file-name=include)
lint-runtime:
	@mkdir -p $(BUILD)
	@$(CC) -x c++ $(FREESTANDING) -fsyntax-only $(wildcard host/runtime/*.c)
	@$(CC) -std=c99 $(FREESTANDING) -r $(wildcard host/runtime/*.c) -o $(BUILD)/runtime.o
	@! nm --undefined-only $(BUILD)/runtime.o | grep .

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

QUIETLY := 2>&1 | (! grep -v 'generated\.$$')
# These include headers that exist only while their test runs, which builds them with -Werror.
UNTIDIED := $(addprefix tests/soc/firmware/,learning.c two_models.c)
tidy: $(addprefix tidy/,$(filter-out $(UNTIDIED),$(filter %.c %.cpp,$(FILES))))
tidy/tests/%.c: TIDY_FLAGS = -Wno-missing-field-initializers
tidy/%_wide.c: TIDY_FLAGS = $(if $(IS_X86),$(AVX2_FLAGS))
tidy/%.c: $(GENERATED)
	@clang-tidy --quiet $*.c -- $(C_FLAGS) -Itests $(TIDY_FLAGS) $(QUIETLY)

# Each harness is checked against one of its Verilated models.
tidy/sim/plugin.cpp: $(BUILD)/verilated/sim/Vmodel.h
tidy/sim/virtual_board/fpga.cpp: $(BUILD)/virtual/small-hx8k/Vmodel.h
tidy/%.cpp: | $(GENERATED)
	@clang-tidy --quiet $*.cpp -- -std=gnu++17 -isystem $(VERILATOR_INCLUDE) \
	  -isystem $(VERILATOR_INCLUDE)/vltstd -isystem $(dir $^) -I. -Ihost/include -Ihost/src -Idriver \
	  -I$(BUILD)/gen $(QUIETLY)

lint-shell:
	shellcheck $(SHELL_FILES)

lint-python:
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy host/python/dendra host/python/*.py
	for folder in $(sort $(dir $(shell find scripts -name '*.py'))); do \
	  MYPYPATH=host/python $(VENV)/bin/mypy $$folder*.py || exit; done
