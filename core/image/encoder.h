/* From rows of 8-bit pixels to a signed file. The bytes never depend on the number of workers. */
#pragma once

#include <math.h>

#include "base/job.h"
#include "image/picture_format.h"

typedef struct {
    uint32_t width, height;
    bool alpha; /* RGBA, or else RGB */
    bool srgb;  /* the colours are sRGB, which a PNG can say */
    bool small; /* spend time to save bytes */
    PictureFormat format;
    uint32_t quality; /* of JPEG and WebP, from 1 to 100 */
    uint32_t frames;  /* of an endless animation; 0 for a still picture */
    double seconds;   /* that all the frames take */
} Encoding;

typedef struct Encoder Encoder;
struct Encoder {
    /* Takes the next rows, which start `stride` bytes apart and belong to one frame. */
    bool (*add)(Encoder *encoder, const uint8_t *pixels, size_t stride, uint32_t rows);

    /* Frees the encoder, after the last row or a failure. The file lives in the job's memory. */
    bool (*end)(Encoder *encoder, Bytes *file);
};

/* The encoding must be one that its format can hold. */
Encoder *encoder_begin(Job *job, Encoding encoding);

Encoder *png_writer_begin(Job *job, Encoding encoding);
Encoder *jpeg_writer_begin(Job *job, Encoding encoding);
Encoder *webp_writer_begin(Job *job, Encoding encoding);

/* Fetches the library that the format needs, which is best done before any long work. */
bool encoder_foresee(Job *job, PictureFormat format);

/* How long a frame shows. The roundings cancel out over the loop. */
static inline uint32_t frame_milliseconds(const Encoding *encoding, uint32_t frame) {
    double each = encoding->seconds * 1000 / encoding->frames;
    return (uint32_t)(round(each * (frame + 1)) - round(each * frame));
}
