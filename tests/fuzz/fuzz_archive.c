#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Trial trial;
    trial_begin(&trial, size);
    trial.job.limits.max_unpacked = 1 << 20;
    SourceFile body = {"", ROLE_FILE, {(const char *)data, size}};
    trial_finish(&trial, &(FileSource){.files = &body, .count = 1});
    return 0;
}
