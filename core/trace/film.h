/* Where a view's light is gathered and becomes pixels. Tiles of linear light are developed as they
 * come, into a band of rows that goes to a sink, so a large picture is never held whole. */
#pragma once

#include "scene/view.h"

enum { TILE_SIDE = 16, TILE_AREA = TILE_SIDE * TILE_SIDE };

/* Takes the picture's next rows, which start `stride` bytes apart. */
typedef struct {
    bool (*add)(void *context, const uint8_t *pixels, size_t stride, uint32_t rows);
    void *context;
} BandSink;

typedef struct {
    const View *view;
    uint8_t *pixels; /* RGBA if the view is transparent, and otherwise RGB */
    size_t stride;
    uint32_t first_row, rows; /* of the band */
} Film;

/* With the first band. */
bool film_begin(Job *job, const View *view, Film *film);

/* Hands the band to the sink, and moves on to the next. After the last, `rows` is 0. */
bool film_advance(Job *job, Film *film, BandSink sink);

/* How many parts it takes to cover a whole. */
static inline uint32_t parts_of(uint32_t whole, uint32_t part) {
    return (whole + part - 1) / part;
}
