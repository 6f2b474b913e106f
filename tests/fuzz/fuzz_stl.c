#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("model.stl", "model.stl", data, size);
    return 0;
}
