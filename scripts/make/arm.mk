# `make test-arm` builds the library for aarch64, and runs tests/arm/fingerprint.c under QEMU and
# on this machine. The two must print the same.

ARM := $(BUILD)/arm
FINGERPRINT_SOURCES := tests/arm/fingerprint.c $(addprefix tests/support/random_,model.c trees.c)
$(BUILD)/obj/tests/arm/%.o $(BUILD)/obj/tests/support/%.o: \
  C_FLAGS += -Itests/arm -Itests -Wno-missing-field-initializers
tidy/tests/arm/%.c: C_FLAGS += -Itests/arm -Wno-missing-field-initializers

$(BUILD)/fingerprint: $(call objects,obj,$(FINGERPRINT_SOURCES)) $(LIBRARY_OBJECTS)
	@echo "LD $@"
	@$(CC) $^ $(LIBRARY_LIBS) -o $@

$(ARM)/libraries/done: scripts/arm-libraries
	$< $(@D)
	@touch $@

.PHONY: test-arm arm-fingerprint own-fingerprint
test-arm: ## install what is missing, then check under QEMU that Arm gives this machine's bits
	@scripts/setup build arm
	@$(MAKE) arm-fingerprint own-fingerprint
	diff $(BUILD)/fingerprint.txt $(ARM)/fingerprint.txt
	@echo "Arm gives the same bits in all $$(wc -l < $(ARM)/fingerprint.txt) cases."

own-fingerprint: $(BUILD)/fingerprint
	$< tests/data > $<.txt

arm-fingerprint: $(ARM)/libraries/done
	@$(MAKE) BUILD=$(ARM) CC=aarch64-linux-gnu-gcc CFLAGS=-O2 \
	  LIBRARY_LIBS="$$(echo $(ARM)/libraries/lib/*) -lm -pthread" $(ARM)/fingerprint
	qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(ARM)/libraries/lib \
	  $(ARM)/fingerprint tests/data > $(ARM)/fingerprint.txt
