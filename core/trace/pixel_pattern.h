/* Where in a pixel its samples lie. */
#pragma once

#include <stdint.h>

enum { MAX_PATTERN_SAMPLES = 256, MAX_LANES = 16 };

/* The most that adaptive sampling takes on an edge, and in rough glass. */
enum { EDGE_SAMPLES = 16, FROSTED_SAMPLES = 64 };

/* The offsets repeat past their count, so that lanes can be loaded from any of them. */
typedef struct {
    float x[MAX_PATTERN_SAMPLES + MAX_LANES], y[MAX_PATTERN_SAMPLES + MAX_LANES];
} PixelPattern;

/* Every sample has a row and a column to itself. One sample is the pixel's centre, and four are
 * the rotated grid. */
void pixel_pattern_fill(PixelPattern *pattern, uint32_t count);

/* EDGE_SAMPLES of them, of which the first 4 and the first 8 are spread evenly too. */
void pixel_pattern_fill_progressive(PixelPattern *pattern);
