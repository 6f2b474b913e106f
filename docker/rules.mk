# Shipping: `make install`, the Debian package and the container image.

PREFIX ?= /usr/local
IMAGE ?= raypost
# docker, or buildah on a machine that runs no containers.
ENGINE ?= $(shell docker info >/dev/null 2>&1 && echo docker || echo buildah)

PACKAGES_deb = dpkg-dev
PACKAGES_image = $(filter buildah,$(ENGINE))

INSTALL_ROOT = $(DESTDIR)$(PREFIX)
VERSION = $(shell sed -n 's/^.define RAYPOST_VERSION "\(.*\)"/\1/p' core/raypost.h)

.PHONY: install uninstall deb image
install: $(BUILD)/raypost
	install -D $< "$(INSTALL_ROOT)/bin/raypost"
	install -D -m 644 -t "$(INSTALL_ROOT)/share/man/man1" api/raypost.1
	install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/raypost" $(wildcard api/*.md api/*.json)
	install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/raypost/images" api/images/page.png api/images/gallery.png

uninstall:
	rm -f "$(INSTALL_ROOT)/bin/raypost" "$(INSTALL_ROOT)/share/man/man1/raypost.1"
	rm -rf "$(INSTALL_ROOT)/share/doc/raypost"

deb: $(BUILD)/raypost
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/raypost PREFIX=/usr
	CC="$(CC)" docker/make-deb $(BUILD)/deb $(VERSION)

BUILD_IMAGE = $(if $(filter buildah,$(ENGINE)),buildah build --isolation chroot,$(ENGINE) build)

# Only Docker's image format has a place for the health check.
image: | $(AFTER_SETUP)
	BUILDAH_FORMAT=docker $(BUILD_IMAGE) --file docker/Dockerfile --tag $(IMAGE) .
	docker/smoke-test $(ENGINE) $(IMAGE)
