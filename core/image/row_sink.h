/* Takes a decoder's rows from the top down, and makes the request's image of them. If that may be
 * reduced, the rows pass through a box filter, so that the full size is never held.
 *
 * Colours are averaged in linear light, and weighted by alpha so that a cut-out's holes don't bleed
 * into its edges. */
#pragma once

#include "base/quad.h"
#include "image/decoder.h"

typedef struct Transfer Transfer;

typedef struct {
    Job *job;
    Image *image;
    uint32_t width, height;  /* of the rows that come */
    uint32_t y;              /* of the next */
    uint32_t *row, *low_row; /* room for the next, with its low bytes if it is deep */

    /* Only for a reduction. */
    uint32_t *starts; /* the first column of each texel, and then the width */
    uint32_t out_y, rows_summed;
    Quad *sums;
    Transfer *transfer; /* only for sRGB */
} RowSink;

/* After image_accept_size, and with the image's `rgbe` set. The sink must be ended either way. */
bool row_sink_begin(RowSink *sink, Job *job, ImageRequest *request, bool deep);

/* Takes the row that the caller has put in `row` and `low_row`. It is a checkpoint. */
bool row_sink_advance(RowSink *sink);

/* A zeroed sink may be ended too. */
void row_sink_end(RowSink *sink);

/* Reduces an image that was decoded whole, if it is larger than enough. */
bool image_reduce(Job *job, ImageRequest *request);
