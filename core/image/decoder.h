/* What the decoders share. Each returns false with the request's flaw set, or with the job failed.
 * It frees its own scratch memory; the image of a flawed request is freed for it. An image that it
 * leaves larger than enough is reduced for it. */
#pragma once

#include <string.h>

#include "base/memory.h"
#include "image/image.h"

#define OPAQUE 0xff000000U

enum { TGA_HEADER_BYTES = 18 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "libraries write texels as RGBA bytes");

bool exr_decode(Job *job, ImageRequest *request);
bool jpeg_decode(Job *job, ImageRequest *request);
bool jpeg_decode_on_pool(Job *job, ImageRequest *request);
bool png_decode(Job *job, ImageRequest *request);
bool ppm_decode(Job *job, ImageRequest *request); /* uses the pool */
bool radiance_decode(Job *job, ImageRequest *request);
bool stb_decode(Job *job, ImageRequest *request); /* TGA, BMP, GIF and PSD */
bool tiff_decode(Job *job, ImageRequest *request);
bool webp_decode(Job *job, ImageRequest *request);

/* Records a flaw, and returns false. */
bool image_refuse(ImageRequest *request, Fault fault, size_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));

/* Takes the size that a header gives, unless it is past the limit or has more pixels than the
 * file could hold. */
bool image_accept_size(Job *job, ImageRequest *request, size_t width, size_t height,
                       double most_pixels);

/* The greatest power of two by which the image's sides may be divided. */
uint32_t image_reduction(const ImageRequest *request);

/* Divides the image's sides, rounding up, and makes room for its texels. `deep` adds the low bytes.
 */
bool image_allocate(Job *job, Image *image, uint32_t reduction, bool deep);

bool texels_are_opaque(const uint32_t *texels, size_t count);

/* Editors on Windows put a byte order mark before a plain PPM. */
static inline Bytes without_utf8_mark(Bytes file) {
    bool marked = file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0;
    return marked ? (Bytes){file.data + 3, file.size - 3} : file;
}
