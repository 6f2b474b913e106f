# `make test` and `make lint`. Each suite's rules.mk adds itself to them.

PACKAGES_test += python3-numpy python3-pil python3-pytest
PACKAGES_lint += clang-format clang-tidy flake8 shellcheck $(PACKAGES_test)

PYTEST = RAYPOST=$(abspath $(BUILD)/raypost) $(PYTHON) -B -m pytest -q -p no:cacheprovider
C_FILES = $(shell find core server tests -name '*.[ch]' -not -path '*/node_modules/*')

.PHONY: test lint format lint-format lint-tidy lint-python lint-shell

# One suite at a time, so that those with deadlines have the machine to themselves.
test: | $(AFTER_SETUP)
	@set -e; for suite in $(TEST_SUITES); do $(MAKE) $$suite; done

lint: lint-format lint-tidy lint-python lint-shell

format:
	clang-format -i $(C_FILES)

lint-format: | $(AFTER_SETUP)
	@clang-format --dry-run --Werror $(C_FILES)

lint-tidy: $(patsubst %,tidy/%,$(filter %.c,$(C_FILES)))
tidy/%: | $(AFTER_SETUP)
	@clang-tidy --quiet $* -- $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics -Iserver -Itests

lint-python: | $(AFTER_SETUP)
	$(PYTHON) -m flake8 --max-line-length 100 --extend-exclude node_modules tests

lint-shell: | $(AFTER_SETUP)
	shellcheck $(shell grep -rlE '^#!/.*sh$$' .ci docker server tests --exclude-dir=node_modules)
