/* The one table of image formats: those that raypost reads, and those that it only knows by name.
 */
#pragma once

#include "image/image.h"

typedef struct {
    const char *name;
    const char *extensions[4]; /* only if it is read */

    /* It is known by one of these at `offset`, if there are any, and by `confirm`, if there is. */
    Bytes signatures[4];
    size_t offset;
    bool (*confirm)(Bytes file);
    bool guessed; /* `confirm` is good enough only for a file that is known to be an image */

    bool uses_pool;                                  /* its decoder does */
    bool (*decode)(Job *job, ImageRequest *request); /* NULL if it isn't read */
    const char *library;                             /* see libraries/library.h */
} ImageFormat;

/* Ends with a row without a name. Of a texture's converted copies, the earlier format is taken. */
extern const ImageFormat IMAGE_FORMATS[];

/* By content alone; NULL if the file isn't surely an image. */
const ImageFormat *image_format(Bytes file);

/* The same for a file that is meant as an image, so that formats without a signature count. */
const ImageFormat *image_format_guess(Bytes file);

/* What Git leaves in place of a large file that it hasn't fetched. */
bool is_lfs_pointer(Bytes file);
