#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* A scene reads the library by the literal rules, and a model by the exporter rules. */
    fuzz_file(size % 2 ? "scene.scn" : "model.obj", "scene.mtl", data, size);
    return 0;
}
