# The libraries that are loaded on demand. A row names a header in this folder, and what to link
# it to. The result is a module of a few kilobytes, which the binary carries inside it.

LIBRARY_archive = -larchive
LIBRARY_assimp = -lassimp
LIBRARY_draco = $(BUILD)/core/libraries/draco_bridge.o -ldraco -lstdc++
LIBRARY_expat = -lexpat
LIBRARY_meshopt = -lmeshoptimizer
LIBRARY_stb = -lstb
LIBRARY_tiff = -ltiff
LIBRARY_tinyexr = -ltinyexr
LIBRARY_webp = -lwebp

PACKAGES_build += g++ libarchive-dev libassimp-dev libdraco-dev libexpat1-dev libmeshoptimizer-dev \
	libstb-dev libtiff-dev libtinyexr-dev libwebp-dev

LIBRARIES = $(filter-out library %_bridge,$(basename $(notdir $(wildcard core/libraries/*.h))))
MODULES = $(LIBRARIES:%=$(BUILD)/core/libraries/%.so)

LINK_MODULE = mkdir -p $(@D) && $(CC) $(LANGUAGE) $(CPPFLAGS) -DLIBRARY_MODULE -include $< \
	-x c /dev/null -x none -fPIC -shared -s -Wl,-z,defs,-z,relro,-z,now $(LDFLAGS) $(LIBRARY_$1) -o $@

$(BUILD)/core/libraries/%.so: core/libraries/%.h core/libraries/library.h | $(AFTER_SETUP)
	$(call LINK_MODULE,$*)

$(BUILD)/core/libraries/draco.so: $(BUILD)/core/libraries/draco_bridge.o

$(BUILD)/%_bridge.o: %_bridge.cpp %_bridge.h | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(CC) -std=c++17 -Icore -Wall -Wextra $(CPPFLAGS) -O2 -fPIC -c $< -o $@
