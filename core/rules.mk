# libraypost.a. The files in trace/kernel/ are compiled once for each instruction set.

KERNELS = baseline $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null || uname -m)),avx2 avx512)
# Those that this machine's CPU runs, the widest last.
CPU_FLAGS = $(shell grep -sm1 '^flags' /proc/cpuinfo)
RUNNABLE_KERNELS = $(filter baseline $(CPU_FLAGS:avx512vl=avx512),$(KERNELS))
KERNEL_FLAGS_avx2 = -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mprfchw
KERNEL_FLAGS_avx512 = $(KERNEL_FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl

CORE_SOURCES = $(wildcard core/*.c core/*/*.c core/input/*/*.c)
KERNEL_SOURCES = $(wildcard core/trace/kernel/*.c)
CORE_OBJECTS = $(CORE_SOURCES:%.c=$(BUILD)/%.o) \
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

$(CORE_LIBRARY): $(CORE_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^
