# libraypost.a. The files in trace/kernel/ are compiled once for each instruction set.

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null || uname -m)
KERNELS = baseline $(if $(filter x86_64%,$(MACHINE)),avx2 avx512)$(if $(filter aarch64%,$(MACHINE)),neon)
# Those that this machine's CPU runs, the widest last.
CPU_FLAGS = $(shell grep -sm1 '^flags' /proc/cpuinfo)
RUNNABLE_KERNELS = $(filter baseline neon $(CPU_FLAGS:avx512vl=avx512),$(KERNELS))
KERNEL_FLAGS_neon = -DKERNEL_NEON
KERNEL_FLAGS_avx2 = -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mprfchw
KERNEL_FLAGS_avx512 = $(KERNEL_FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl

CORE_SOURCES = $(filter-out core/bake/%,$(wildcard core/*.c core/*/*.c core/input/*/*.c))
KERNEL_SOURCES = $(wildcard core/trace/kernel/*.c)
CORE_OBJECTS = $(CORE_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/core/trace/baked.o \
	$(foreach kernel,$(KERNELS),$(KERNEL_SOURCES:%.c=$(BUILD)/%.$(kernel).o))
CORE_LIBRARY = $(BUILD)/libraypost.a
CORE_LIBS = -lcjson -lpng -ljpeg -lisal -lunistring -lz -lm

include core/libraries/rules.mk

# Idle lanes compute on whatever they hold, so integer overflow must be defined.
define KERNEL_RULE
$$(BUILD)/%.$1.o: %.c | $$(AFTER_SETUP)
	@mkdir -p $$(@D)
	$$(COMPILE) -fwrapv $$(KERNEL_FLAGS_$1) -MMD -MP -c $$< -o $$@
endef
$(foreach kernel,$(KERNELS),$(eval $(call KERNEL_RULE,$(kernel))))

# The tables of trace/baked.h come from a program that runs here, whatever the build is for.
HOST_CC ?= cc
BAKE_SOURCES = $(wildcard core/bake/*.c core/base/*.c) core/image/srgb.c \
	core/trace/environment.c core/trace/panorama.c
BAKE_OBJECTS = $(BAKE_SOURCES:%.c=$(BUILD)/%.host.o)

$(BUILD)/%.host.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(HOST_CC) $(LANGUAGE) $(WARNINGS) -O2 -MMD -MP -c $< -o $@

$(BUILD)/core/bake/bake: $(BAKE_OBJECTS)
	$(HOST_CC) -pthread $^ -lm -o $@

$(BUILD)/core/bake/baked.bin: $(BUILD)/core/bake/bake
	$< > $@

$(BUILD)/core/trace/baked.o: core/trace/baked.S $(BUILD)/core/bake/baked.bin
	$(CC) -I$(BUILD)/core/bake -c $< -o $@

$(CORE_LIBRARY): $(CORE_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^
