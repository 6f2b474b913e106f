#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("scene.scn", "scene.scn", data, size);
    return 0;
}
