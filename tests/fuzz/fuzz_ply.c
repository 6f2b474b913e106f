#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("model.ply", "model.ply", data, size);
    return 0;
}
