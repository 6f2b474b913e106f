# One cmocka program for each test_*.c; the other C files here are their shared helpers.

PACKAGES_test += libcmocka-dev
TEST_SUITES += test-unit test-unit-sanitized

UNIT_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_HELPERS = $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

$(UNIT_PROGRAMS): %: %.o $(UNIT_HELPERS:%.c=$(BUILD)/%.o) $(CORE_LIBRARY)
	$(LINK) $^ $(CORE_LIBS) -lcmocka -o $@

.PHONY: test-unit test-unit-sanitized
test-unit: $(UNIT_PROGRAMS)
	@set -e; for program in $^; do $$program; done

test-unit-sanitized:
	$(MAKE) test-unit BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g'
