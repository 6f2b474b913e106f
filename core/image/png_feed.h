/* Feeds a PNG file to libpng. Inflating with zlib would be half of libpng's time, so the feed
 * inflates the image data with ISA-L, which is several times faster, and hands it over in stored
 * blocks. That decodes typical textures 1.5 to 2.5 times as fast. Nothing after the image data is
 * served. */
#pragma once

#include <png.h>

#include "base/bytes.h"
#include "base/job.h"

typedef struct PngFeed PngFeed;

/* Becomes libpng's read function. The caller frees the result. */
PngFeed *png_feed_begin(Job *job, png_structp png, Bytes file);

/* After png_read_info: the next bytes of the filtered rows, for a caller that does the rest. */
void png_feed_read_rows(png_structp png, uint8_t *data, size_t size);
