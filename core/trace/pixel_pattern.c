#include "trace/pixel_pattern.h"

static uint32_t scrambled_reversal(uint32_t index) {
    uint32_t reversed = 0;
    for (int bit = 0; bit < 8; bit++)
        reversed |= (index >> bit & 1) << (7 - bit);
    return reversed ^ 0x55;
}

/* A Hammersley set, moved to the middles of its rows and columns. */
void pixel_pattern_fill(PixelPattern *pattern, uint32_t count) {
    for (uint32_t i = 0; i < count + MAX_LANES; i++) {
        uint32_t column = i % count, key = scrambled_reversal(column), row = 0;
        for (uint32_t other = 0; other < count; other++)
            row += scrambled_reversal(other) < key;
        pattern->x[i] = ((float)column + 0.5f) / (float)count;
        pattern->y[i] = ((float)row + 0.5f) / (float)count;
    }
}

/* Each four are one point, turned about the pixel's centre. */
void pixel_pattern_fill_progressive(PixelPattern *pattern) {
    static const float cells[][2] = {{2, 6}, {4, 0}, {5, 7}, {1, 3}};
    for (int i = 0; i < EDGE_SAMPLES; i++) {
        pattern->x[i] = i % 4 ? pattern->y[i - 1] : (cells[i / 4][0] + 0.5f) / EDGE_SAMPLES;
        pattern->y[i] = i % 4 ? 1 - pattern->x[i - 1] : (cells[i / 4][1] + 0.5f) / EDGE_SAMPLES;
    }
}
