# `make fuzz` runs each target under libFuzzer for FUZZ_SECONDS, and `make fuzz-obj` just one. The
# corpus grows in build/fuzz/corpus/, and findings land in build/fuzz/. To keep a finding as a test,
# add it to seeds/, which `make test` replays without clang.

FUZZ_SECONDS ?= 300
FUZZ_TARGETS = $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
PACKAGES_fuzz += clang libclang-rt-dev
TEST_SUITES += test-fuzz-seeds

FUZZ_LINKED = $(BUILD)/tests/fuzz/fuzz.o $(LOADER) \
	$(patsubst %.c,$(BUILD)/%.o,$(wildcard server/upload/*.c)) $(CORE_LIBRARY)
FUZZ_LIBS = -larchive -lnettle $(CORE_LIBS)
FUZZ_MAKE = $(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' \
	SANITIZE=fuzzer-no-link,address,undefined

$(BUILD)/tests/fuzz/%.o: LANGUAGE += -Iserver

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(FUZZ_LINKED)
	$(LINK) -fsanitize=fuzzer $^ $(FUZZ_LIBS) -o $@

$(BUILD)/replay_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/replay.o $(FUZZ_LINKED)
	$(LINK) $^ $(FUZZ_LIBS) -o $@

.PHONY: fuzz fuzzers test-fuzz-seeds replay-seeds
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzzers: | $(AFTER_SETUP)
	+$(FUZZ_MAKE) $(FUZZ_TARGETS:%=$(BUILD)/fuzz/fuzz_%)

fuzz-%: fuzzers
	@mkdir -p $(BUILD)/fuzz/corpus/$*
	$(BUILD)/fuzz/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=4096 -verbosity=0 \
		-print_final_stats=1 -dict=tests/fuzz/words.dict -artifact_prefix=$(BUILD)/fuzz/$*- \
		$(BUILD)/fuzz/corpus/$* tests/fuzz/seeds/$*

test-fuzz-seeds:
	$(MAKE) replay-seeds BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g'

replay-seeds: $(FUZZ_TARGETS:%=$(BUILD)/replay_%)
	@set -e; for name in $(FUZZ_TARGETS); do $(BUILD)/replay_$$name tests/fuzz/seeds/$$name/*; done
