#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("model.obj", "model.obj", data, size);
    return 0;
}
