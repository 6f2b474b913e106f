# The render and inspect commands, and pictures of models as exporters write them.

TEST_SUITES += test-cli

.PHONY: test-cli
test-cli: $(BUILD)/raypost
	$(PYTEST) tests/cli
