# The raypost binary, with the upload page and the OpenAPI document inside it.

SERVER_SOURCES = $(wildcard server/*.c server/*/*.c)
SERVER_OBJECTS = $(SERVER_SOURCES:%.c=$(BUILD)/%.o)
SERVER_LIBS = -lnettle -lseccomp
PACKAGES_build += libseccomp-dev
LOADER = $(BUILD)/server/worker/loader.o $(BUILD)/server/worker/modules.o
ASSETS := $(sort $(shell find static api/openapi.json -type f -not -name '.*' 2>/dev/null))

$(SERVER_OBJECTS): LANGUAGE += -Iserver
# Such workers keep their standard error, and only their counted memory is limited.
WORKER_FLAGS = $(if $(SANITIZE),-DDEBUG_WORKERS)
$(SERVER_OBJECTS): LANGUAGE += $(WORKER_FLAGS)

LIBRARIES += microhttpd
LIBRARY_microhttpd = -lmicrohttpd
$(BUILD)/core/libraries/microhttpd.so: server/http/microhttpd.h core/libraries/library.h \
		| $(AFTER_SETUP)
	$(call LINK_MODULE,microhttpd)

$(BUILD)/raypost: $(SERVER_OBJECTS) $(BUILD)/server/embedded.o $(LOADER) $(CORE_LIBRARY)
	$(LINK) $^ $(SERVER_LIBS) $(CORE_LIBS) -o $@

# One line of server/http/embedded.S's macro for each file. It is rewritten only when the list
# differs, so that a file which comes or goes causes a rebuild and nothing else does.
$(BUILD)/server/embedded.inc: FORCE
	@mkdir -p $(@D)
	@printf 'asset "%s", "%s"\n' \
		$(foreach file,$(ASSETS),/$(patsubst api/%,%,$(file:static/%=%)) $(file)) > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/server/embedded.o: server/http/embedded.S $(BUILD)/server/embedded.inc $(ASSETS) \
		| $(AFTER_SETUP)
	$(CC) -I$(@D) -c $< -o $@

$(BUILD)/server/worker/modules.o: server/worker/modules.S $(MODULES)
	@mkdir -p $(@D)
	$(CC) -DLIBRARIES='$(LIBRARIES)' -Wa,-I$(BUILD)/core/libraries -c $< -o $@

.PHONY: FORCE
