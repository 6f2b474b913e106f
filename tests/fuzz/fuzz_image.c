/* The image formats that have no target of their own. */
#include "fuzz.h"
#include "tinyexr_leaks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_image(data, size);
    return 0;
}
