# libdendra and the command-line program: plain in build/obj, under ASan and UBSan in build/san.

CFLAGS ?= -O2 -g
LIBRARY_PACKAGES := jansson libftdi1 libusb-1.0 zlib
PROGRAM_PACKAGES := popt cairo
PACKAGE_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARY_PACKAGES) $(PROGRAM_PACKAGES) 2>/dev/null))
LIBRARY_LIBS = $(shell pkg-config --libs $(LIBRARY_PACKAGES)) -lcsv -lunistring -lm -pthread
PROGRAM_LIBS = $(shell pkg-config --libs $(PROGRAM_PACKAGES)) $(LIBRARY_LIBS)

# Without contraction the trainers give the same model with and without FMA.
C_FLAGS := -std=gnu17 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fPIC -fvisibility=hidden \
  -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-psabi \
  -Ihost/include -Ihost -Ihost/src -Idriver -I$(BUILD)/gen $(PACKAGE_FLAGS)
AVX2_FLAGS := -DSIMD_AVX2 -mavx2 -mfma -mpopcnt
AVX512_FLAGS := $(AVX2_FLAGS) -DSIMD_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl \
  -mprefer-vector-width=512
$(foreach o,_simd _simd.avx2 _wide _wide.avx2 _wide.avx512,$(BUILD)/obj/%$(o).o): KERNEL_FLAGS := -O3
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

LIBRARY_SOURCES := $(sort $(shell find host/runtime host/src driver -name "*.c"))
PROGRAM_SOURCES := $(wildcard host/cli/*.c host/cli/*/*.c)
IS_X86 := $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null))
# $(call objects,FLAVOUR,SOURCES). On x86 a *_simd.c is built again for AVX2, and a *_wide.c for
# AVX2 and AVX-512.
objects = $(2:%.c=$(BUILD)/$(1)/%.o) $(if $(IS_X86), \
  $(patsubst %.c,$(BUILD)/$(1)/%.avx2.o,$(filter %_simd.c %_wide.c,$(2))) \
  $(patsubst %.c,$(BUILD)/$(1)/%.avx512.o,$(filter %_wide.c,$(2))))
LIBRARY_OBJECTS := $(call objects,obj,$(LIBRARY_SOURCES))
SANITIZED_OBJECTS := $(call objects,san,$(LIBRARY_SOURCES))

# Each line `define NAME VALUE of rtl/**/NAME.vh becomes a #define of build/gen/NAME.h.
RTL_HEADERS := $(wildcard rtl/*.vh rtl/*/*.vh)
GENERATED := $(BUILD)/gen/designs.inc $(patsubst %.vh,$(BUILD)/gen/%.h,$(notdir $(RTL_HEADERS)))
vpath %.vh $(dir $(RTL_HEADERS))
RTL_SOURCES := $(filter-out rtl/board/% rtl/vendor/% rtl/example/% rtl/bus/%,$(wildcard rtl/*.v rtl/*/*.v))
RTL_INCLUDES := $(addprefix -I,$(sort $(dir $(RTL_HEADERS))))

$(BUILD)/gen/%.h: %.vh
	@mkdir -p $(@D)
	@sed -n 's/^`define /#define /p' $< > $@

$(BUILD)/gen/designs.inc: $(DESIGN_FILES)
	@mkdir -p $(@D)
	@printf '{.name = "%s", .board = "%s", .shape = {%s}, %s},\n' \
	  $(foreach d,$(DESIGNS),$(d) $($(d).BOARD) '$($(d).SHAPE:%=.%,)' '$($(d).LINK:%=.%,)') | tr A-Z a-z > $@

# $(call compile_rule,FLAVOUR,SUFFIX,FLAGS)
define compile_rule
$(BUILD)/$(1)/%$(2): %.c | $$(GENERATED)
	@mkdir -p $$(@D)
	@echo "CC $$@"
	@$$(CC) $$(C_FLAGS) $$(CPPFLAGS) $(3) $$(KERNEL_FLAGS) -MMD -MP -c $$< -o $$@
endef
$(eval $(call compile_rule,obj,.o,$$(CFLAGS)))
$(eval $(call compile_rule,obj,.avx2.o,$$(CFLAGS) $(AVX2_FLAGS)))
$(eval $(call compile_rule,obj,.avx512.o,$$(CFLAGS) $(AVX512_FLAGS)))
$(eval $(call compile_rule,san,.o,$(SANITIZE)))
$(eval $(call compile_rule,san,.avx2.o,$(SANITIZE) $(AVX2_FLAGS)))
$(eval $(call compile_rule,san,.avx512.o,$(SANITIZE) $(AVX512_FLAGS)))
-include $(shell find $(BUILD)/obj $(BUILD)/san -name '*.d' 2>/dev/null)

SONAME := libdendra.so.1
PRODUCTS += $(BUILD)/dendra $(BUILD)/libdendra.a $(BUILD)/libdendra.so

# One object whose private names are local, so that they cannot clash with a program's own.
$(BUILD)/libdendra.a: $(LIBRARY_OBJECTS)
	@echo "AR $@"
	@$(LD) -r $^ -o $(BUILD)/obj/dendra.o
	@objcopy --localize-hidden $(BUILD)/obj/dendra.o
	@$(AR) rcs $@ $(BUILD)/obj/dendra.o

$(BUILD)/libdendra.so.$(VERSION): $(LIBRARY_OBJECTS)
	@echo "LD $@"
	@$(CC) -shared -Wl,-soname,$(SONAME),-z,defs $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(BUILD)/libdendra.so: $(BUILD)/libdendra.so.$(VERSION)
	@ln -sf $(<F) $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

$(BUILD)/dendra: $(call objects,obj,$(PROGRAM_SOURCES)) $(LIBRARY_OBJECTS)
	@echo "LD $@"
	@$(CC) $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

$(BUILD)/dendra-san: $(call objects,san,$(PROGRAM_SOURCES)) $(SANITIZED_OBJECTS)
	@echo "LD $@"
	@$(CC) $(SANITIZE) $^ $(PROGRAM_LIBS) -o $@
