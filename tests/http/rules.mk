# The HTTP service, and its OpenAPI document.

TEST_SUITES += test-http test-http-threads
PACKAGES_test-http = binutils curl python3-jsonschema python3-numpy python3-pil python3-pytest \
	python3-requests $(if $(shell command -v node),,nodejs)
PACKAGES_test += $(PACKAGES_test-http)

.PHONY: test-http test-http-threads test-http-sanitized lint-openapi
test-http: $(BUILD)/raypost | $(AFTER_SETUP)
	$(PYTEST) $(or $(HTTP_TESTS),tests/http)

# The tests in which threads meet, under ThreadSanitizer. It needs addresses that aren't random.
test-http-threads:
	setarch -R $(MAKE) test-http BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O2 -g' \
		HTTP_TESTS='tests/http/test_load.py tests/http/test_admission.py tests/http/test_events.py \
			-k "not large_input"'

test-http-sanitized:
	$(MAKE) test-http BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g'

lint: lint-openapi
lint-openapi: $(NODE_TOOLS)
	tests/node_modules/.bin/validate-api api/openapi.json
