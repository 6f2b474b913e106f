/* Writes an 8-bit PNG band by band, compressing each band's strips on the pool. The bytes depend
 * only on the pixels and on where the bands are cut, never on the number of workers. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

typedef struct PngWriter PngWriter;

typedef struct {
    uint32_t width, height;
    bool alpha; /* RGBA, or else RGB */
    bool srgb;  /* say in the file that the colours are sRGB */
    bool small; /* spend time to save bytes */
} PngFormat;

PngWriter *png_writer_begin(Job *job, PngFormat format);

/* Adds the next rows, which start `stride` bytes apart. A pixel has 4 bytes with alpha, else 3. */
bool png_writer_add(PngWriter *writer, const uint8_t *pixels, size_t stride, uint32_t rows);

/* After the last row. The file lives in the job's memory. */
bool png_writer_end(PngWriter *writer, Bytes *png);

enum { PNG_SIGNED_BYTES = 96 };

/* Whether this writer made a file, judged by its first PNG_SIGNED_BYTES. */
bool png_is_ours(Bytes start);
