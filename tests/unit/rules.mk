# One cmocka program for each test_*.c; the other C files here are their shared helpers. Those in
# kernel/ reach inside the tracer, and are built for each kernel that this CPU runs.

PACKAGES_test += libcmocka-dev
TEST_SUITES += test-unit test-unit-sanitized

UNIT_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_HELPERS = $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

UNIT_PROGRAMS += $(foreach kernel,$(RUNNABLE_KERNELS), \
	$(patsubst %.c,$(BUILD)/%.$(kernel),$(wildcard tests/unit/kernel/test_*.c)))

$(UNIT_PROGRAMS): %: %.o $(UNIT_HELPERS:%.c=$(BUILD)/%.o) $(LOADER) $(CORE_LIBRARY)
	$(LINK) $^ $(CORE_LIBS) -larchive -lcmocka -o $@

$(BUILD)/tests/unit/unit.o $(BUILD)/tests/unit/test_machine.o: LANGUAGE += -Iserver
$(BUILD)/tests/unit/test_machine: $(BUILD)/server/machine.o

# This one brings a worker of its own, which misbehaves.
$(BUILD)/tests/unit/test_supervisor.o: LANGUAGE += -Iserver $(WORKER_FLAGS)
$(BUILD)/tests/unit/test_supervisor: CORE_LIBS += $(CORE_LIBRARY) -lseccomp
$(BUILD)/tests/unit/test_supervisor: $(patsubst %.c,$(BUILD)/%.o,$(wildcard server/supervisor/*.c) \
	$(addprefix server/worker/,channel.c confine.c descriptors.c fork_server.c) \
	$(addprefix server/,escape.c flags.c machine.c))

.PHONY: test-unit test-unit-sanitized
test-unit: $(UNIT_PROGRAMS)
	@set -e; for program in $^; do echo $$program; $$program; done

test-unit-sanitized:
	$(MAKE) test-unit BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g'
