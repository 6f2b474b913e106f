/* Colours, one at a time. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    float r, g, b;
} Color;

static inline Color color_grey(float level) {
    return (Color){level, level, level};
}

static inline bool color_is_black(Color color) {
    return color.r == 0 && color.g == 0 && color.b == 0;
}

static inline Color color_add(Color a, Color b) {
    return (Color){a.r + b.r, a.g + b.g, a.b + b.b};
}

static inline Color color_scale(Color color, float factor) {
    return (Color){color.r * factor, color.g * factor, color.b * factor};
}

static inline float color_luminance(Color color) {
    return 0.2126f * color.r + 0.7152f * color.g + 0.0722f * color.b;
}

/* Whether someone likely wrote it from 0 to 255, where 0 to 1 was expected. */
static inline bool looks_like_bytes(Color color) {
    float largest = fmaxf(color.r, fmaxf(color.g, color.b));
    return largest >= 16 && largest <= 255;
}
