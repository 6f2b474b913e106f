#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SourceFile file = {"model.gltf", ROLE_FILE, {(const char *)data, size}};
    Trial trial;
    trial_begin(&trial, size);
    trial.job.limits.max_primitives = 10000; /* a few bytes can ask for any number */
    *trial.options.camera = size % 28 != 7 ? '\0' : '0';
    *trial.options.variant = size % 26 != 13 ? '\0' : 'a';
    trial_finish(&trial, &(FileSource){.files = &file, .count = 1});
    return 0;
}
