# What is shipped: the proxy's configuration, the CI workflow, the package and the man page.

TEST_SUITES += test-deploy
PACKAGES_test-deploy = haproxy mandoc python3-yaml python3-numpy python3-pil python3-pytest \
	$(PACKAGES_deb)
PACKAGES_test += $(PACKAGES_test-deploy)
PACKAGES_validate-deploy = openssl shellcheck $(PACKAGES_test-deploy)

.PHONY: test-deploy validate-deploy
test-deploy: $(BUILD)/raypost | $(AFTER_SETUP)
	$(PYTEST) tests/deploy

# Apart from `test`, since Debian lacks most of these validators. docker/README.md lists them.
validate-deploy: | $(AFTER_SETUP)
	$(PYTEST) tests/deploy/validate.py
