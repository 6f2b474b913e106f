/* Where in a pixel its samples lie. */
#pragma once

#include <stdint.h>

enum { MAX_PATTERN_SAMPLES = 256, MAX_LANES = 16 };

/* The offsets repeat past `count`, so that lanes can be loaded from any of them. */
typedef struct {
    uint32_t count;
    float x[MAX_PATTERN_SAMPLES + MAX_LANES], y[MAX_PATTERN_SAMPLES + MAX_LANES];
} PixelPattern;

/* Every sample has a row and a column to itself. One sample is the pixel's centre, and four are
 * the rotated grid. */
void pixel_pattern_fill(PixelPattern *pattern, uint32_t count);
