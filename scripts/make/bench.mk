# The benchmarks. PARTS picks among cpu, peers, commands and survey.

$(BUILD)/bench/cpu_loop: scripts/bench/cpu_loop.c
	@mkdir -p $(@D)
	$(CC) -O3 -mavx2 -Ihost/src $< -o $@
tidy/scripts/bench/cpu_loop.c: C_FLAGS += -mavx2

# The peers' BLAS picks its own kernels, whatever the environment says.
.PHONY: bench
bench: ## time every path beside its peers
	@VENV=$(VENV) scripts/setup build test bench
	@$(MAKE) all python $(if $(IS_X86),$(BUILD)/bench/cpu_loop)
	@mkdir -p $(BUILD)/bench
	@env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE PYTHONPATH=$(BUILD)/python \
	  $(PYTHON) scripts/bench/main.py $(PARTS)
