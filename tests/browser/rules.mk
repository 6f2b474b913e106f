# The upload page: its tests in headless Chromium, its linter and its type check.

TEST_SUITES += test-browser
PACKAGES_test-browser = chromium chromium-driver python3-selenium python3-numpy python3-pil \
	python3-pytest
PACKAGES_test += $(PACKAGES_test-browser)
# Node.js from elsewhere brings its own npm, and conflicts with Debian's.
PACKAGES_lint += $(if $(shell command -v npm),,npm)

NODE_TOOLS = tests/node_modules/.package-lock.json

.PHONY: test-browser lint-page
test-browser: $(BUILD)/raypost | $(AFTER_SETUP)
	$(PYTEST) tests/browser

$(NODE_TOOLS): tests/package-lock.json | $(AFTER_SETUP)
	cd tests && npm ci --ignore-scripts --no-audit --no-fund

lint: lint-page
lint-page: $(NODE_TOOLS)
	tests/node_modules/.bin/eslint --config tests/browser/eslint.config.js static/js static/gallery
	tests/node_modules/.bin/tsc --project tests/browser

# The thumbnails in the page's row of examples, and the README's pictures. A test notices when the
# thumbnails fall behind.
PREVIEW = $(BUILD)/raypost render --samples 64 --compression small
.PHONY: previews
previews: $(BUILD)/raypost
	PYTHONPATH=tests $(PYTHON) -B tests/browser/make_perfume.py static/examples/perfume/perfume.glb
	PYTHONPATH=tests $(PYTHON) -B tests/browser/make_drink.py static/examples/drink/drink.glb
	for input in static/examples/*/*.scn static/examples/*/*.obj static/examples/perfume/*.glb; do \
		$(PREVIEW) $$input --height 140 \
			-o static/examples/previews/$$(basename $${input%.*}).png || exit; \
	done
	$(BUILD)/raypost render static/examples/drink --height 360 --compression small \
		-o api/images/drink.png
	for name in glass lighthouse maps; do \
		$(PREVIEW) static/examples/$$name --height 360 -o api/images/$$name.png || exit; \
	done
