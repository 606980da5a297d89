# Installation under $(DESTDIR)$(PREFIX), and the slow tests of it and of the Python wheel.

PREFIX ?= /usr/local
TARGET = $(DESTDIR)$(PREFIX)

# libdendra.a has to know where the simulators will be, so it follows PREFIX.
$(BUILD)/obj/driver/sim_find.o: $(BUILD)/gen/prefix
$(BUILD)/gen/prefix: check-prefix
	@mkdir -p $(@D)
	@echo '$(PREFIX)' | cmp -s - $@ || echo '$(PREFIX)' > $@

.PHONY: check-prefix install uninstall test-install

# Outside /usr, a program would not find the library without a run path.
RUN_PATH = $(if $(filter /usr,$(PREFIX)),,-Wl,-rpath,$${libdir})
$(BUILD)/dendra.pc: host/dendra.pc.in $(BUILD)/gen/prefix
	@sed -e "s|@PREFIX@|$$(realpath -ms '$(PREFIX)' | sed 's/ /\\\\ /g')|" \
	  -e 's|@VERSION@|$(VERSION)|; s|@RUN_PATH@|$(RUN_PATH)|; s|@LIBRARIES@|$(LIBRARY_LIBS)|' $< > $@

install: all $(BUILD)/dendra.pc ## install under PREFIX (default /usr/local); honours DESTDIR
	install -D -t '$(TARGET)/bin' $(BUILD)/dendra
	install -D -t '$(TARGET)/lib' $(BUILD)/libdendra.so.$(VERSION)
	ln -sf libdendra.so.$(VERSION) '$(TARGET)/lib/$(SONAME)'
	ln -sf $(SONAME) '$(TARGET)/lib/libdendra.so'
	install -D -t '$(TARGET)/lib/dendra' $(SIM_PLUGINS)
	install -D -m 644 -t '$(TARGET)/lib' $(BUILD)/libdendra.a
	install -D -m 644 -t '$(TARGET)/lib/pkgconfig' $(BUILD)/dendra.pc
	install -D -m 644 -t '$(TARGET)/lib/udev/rules.d' driver/60-dendra.rules
	install -D -m 644 -t '$(TARGET)/include' host/include/dendra.h
	install -D -m 644 -t '$(TARGET)/share/dendra' driver/60-dendra.rules driver/ft232h-fifo.conf
	install -D -m 644 -t '$(TARGET)/share/man/man1' docs/dendra.1

uninstall: ## remove what `make install` put there
	cd '$(TARGET)' && rm -rf bin/dendra lib/libdendra.* lib/dendra lib/pkgconfig/dendra.pc \
	  lib/udev/rules.d/60-dendra.rules include/dendra.h share/dendra share/man/man1/dendra.1

test-install: ## install a copy of the tree with make and with pip, delete it, and use the results
	@VENV=$(VENV) scripts/setup build test
	$(PYTHON) -m pytest -q tests/install $(if $(FILTER),-k '$(FILTER)')
