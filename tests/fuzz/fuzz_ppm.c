#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file(size % 2 ? "scene.scn" : "model.obj", "color.ppm", data, size);
    return 0;
}
