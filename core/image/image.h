/* Decoded pictures. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* Rows run from the top. A texel is red | green << 8 | blue << 16 | alpha << 24, with the values
 * as stored in the file: no gamma is applied, and alpha is not multiplied in. */
typedef struct {
    uint32_t width, height;
    uint32_t full_width, full_height; /* the file's, before any reduction */
    uint32_t *texels;
    uint32_t *low_bytes; /* for more than 8 bits: channel = (texel << 8 | low) / 65535; or NULL */
    bool has_alpha;      /* some texel is not opaque */
    bool rgbe;           /* the texels hold linear light instead, as rgbe.h says */
} Image;

/* So that a texel's index fits a signed 32-bit lane. */
enum { MAX_TEXELS = INT32_MAX };

typedef struct {
    const char *name;
    Bytes file;
    uint32_t enough_side; /* the image may be reduced while its longer side keeps this; 0: never */
    bool srgb;            /* it holds colours, so a reduction averages in linear light */
    Image image;          /* the result, if flaw.fault is FAULT_NONE */
    Problem flaw;
} ImageRequest;

/* Decodes files of the formats in formats.h, all at once. It uses the pool, so don't call it from a
 * task.
 *
 * A damaged or foreign file is not always fatal, so it only gets its `flaw` filled in. Limits,
 * memory and cancellation fail the job, and only then is the result false. */
bool images_decode(Job *job, ImageRequest *requests, size_t count);

/* Whether red, green and blue are equal in every texel. */
bool image_is_grey(const Image *image);

/* The mean red, green and blue, 0 to 1, of a fixed sample of the texels. */
void image_mean(const Image *image, float mean[3]);
