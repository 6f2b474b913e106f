#include "fuzz.h"

#include <png.h>
#include <stdlib.h>
#include <zlib.h>

enum { SIGNATURE = 8, CHUNK_OVERHEAD = 12 };

/* Or hardly a mutation would get past its chunk's checksum. */
static void mend_checksums(uint8_t *file, size_t size) {
    for (size_t at = SIGNATURE; at + CHUNK_OVERHEAD <= size;) {
        size_t length = png_get_uint_32(file + at);
        if (length > size - at - CHUNK_OVERHEAD)
            return;
        png_save_uint_32(file + at + 8 + length, crc32(0, file + at + 4, 4 + length));
        at += CHUNK_OVERHEAD + length;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *copy = size ? malloc(size) : NULL;
    if (!copy)
        return 0;
    mend_checksums(memcpy(copy, data, size), size);
    fuzz_image(copy, size);
    free(copy);
    return 0;
}
