# `make setup run` serves, `make setup test` tests. Each folder's rules.mk adds its own targets.
#
#   make BUILD=build/asan SANITIZE=address,undefined    a second build beside the first

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
MAKEFLAGS += $(if $(filter 0,$(MAKELEVEL)),--jobs=$(shell nproc)) --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
# No contraction: a multiply and add are fused only where the source says so, on every kernel.
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -pthread -ffp-contract=off -fno-math-errno -Icore
HARDENING = -fPIE -fstack-protector-strong -fstack-clash-protection
ifdef SANITIZE
HARDENING += -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
else
HARDENING += -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
endif
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread -pie -Wl,-z,relro,-z,now,--as-needed $(HARDENING) $(CFLAGS) $(LDFLAGS)

# Debian packages: to build, and besides those, for the goal of the same name.
PACKAGES_build = gcc libc6-dev curl libmicrohttpd-dev libcjson-dev libpng-dev libisal-dev \
	libjpeg-dev libunistring-dev nettle-dev zlib1g-dev

# Whatever needs those packages waits for `setup`, when that is among the goals.
AFTER_SETUP = $(filter setup,$(MAKECMDGOALS))

$(BUILD)/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

include $(sort $(wildcard */rules.mk)) $(wildcard tests/*/rules.mk)
-include $(shell find $(BUILD)/core $(BUILD)/server $(BUILD)/tests -name '*.d' 2>/dev/null)

.PHONY: all run setup libraries-to-build clean
all: $(BUILD)/raypost

run: $(BUILD)/raypost
	$< serve

setup:
	@.ci/install-packages $(sort $(foreach goal,build $(MAKECMDGOALS),$(PACKAGES_$(goal))))

libraries-to-build:
	@printf '%s\n' $(filter %-dev,$(PACKAGES_build))

clean:
	rm -rf $(BUILD)
