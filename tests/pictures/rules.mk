# Whole pictures: against a reference renderer, across kernels, and for what the manual promises.
# `make test-pictures SEEDS=200` compares more random scenes.

TEST_SUITES += test-pictures
SEEDS ?= 16

.PHONY: test-pictures
test-pictures: $(BUILD)/raypost
	SEEDS=$(SEEDS) $(PYTEST) tests/pictures
