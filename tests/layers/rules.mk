# Which folder may include which. It reads the sources, and builds nothing.

TEST_SUITES += test-layers

.PHONY: test-layers
test-layers:
	$(PYTEST) tests/layers
