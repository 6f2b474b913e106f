/* What the decoders share. Each returns false with the request's flaw set, or with the job failed.
 * It frees its own scratch memory; the image of a flawed request is freed for it. */
#pragma once

#include <string.h>

#include "base/memory.h"
#include "image/image.h"

#define OPAQUE 0xff000000U

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "libraries write texels as RGBA bytes");

bool ppm_decode(Job *job, ImageRequest *request); /* uses the pool */
bool png_decode(Job *job, ImageRequest *request);
bool jpeg_decode(Job *job, ImageRequest *request,
                 size_t workers); /* uses the pool unless that is 1 */

/* Records a flaw, and returns false. */
bool image_refuse(ImageRequest *request, Fault fault, size_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));

/* Takes the size that a header gives, unless it is past the limit or has more pixels than the
 * file could hold, and makes room for the texels. `deep` adds the low bytes. */
bool image_allocate(Job *job, ImageRequest *request, size_t width, size_t height,
                    double most_pixels, bool deep);

/* Editors on Windows put a byte order mark before a plain PPM. */
static inline Bytes without_utf8_mark(Bytes file) {
    bool marked = file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0;
    return marked ? (Bytes){file.data + 3, file.size - 3} : file;
}
