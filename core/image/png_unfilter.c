#include "image/png_unfilter.h"

#include <string.h>

typedef enum { NONE, SUB, UP, AVERAGE, PAETH } RowFilter;

/* A texel with 16 bits a channel, in the first half. */
typedef int16_t Wide __attribute__((vector_size(16)));
typedef uint8_t WideBytes __attribute__((vector_size(16)));
typedef uint32_t WideWords __attribute__((vector_size(16)));

static inline Wide widen(const void *bytes) {
    uint32_t texel;
    memcpy(&texel, bytes, sizeof texel);
    return (Wide)__builtin_shufflevector((WideBytes)(WideWords){texel}, (WideBytes){0}, 0, 16, 1,
                                         17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

static inline uint32_t narrow(Wide texel) {
    typedef uint8_t Narrow __attribute__((vector_size(8)));
    return (uint32_t)(uint64_t) __builtin_convertvector(texel, Narrow);
}

static inline Wide choose(Wide mask, Wide yes, Wide no) {
    return (mask & yes) | (~mask & no);
}

/* The specification's rule, solved for the neighbours so that it needs no absolute values. */
static inline Wide paeth(Wide left, Wide above, Wide corner) {
    Wide threshold = 3 * corner - above - left, ordered = left < above;
    Wide low = choose(ordered, left, above), high = choose(ordered, above, left);
    return choose(threshold > low, choose(high > threshold, corner, low), high);
}

__attribute__((always_inline)) static inline void unfilter(RowFilter filter, const uint8_t *pixels,
                                                           size_t width, size_t channels,
                                                           const uint32_t *row_above,
                                                           uint32_t *texels) {
    uint32_t alpha = channels == 3 ? 0xffU << 24 : 0;
    Wide left = {0}, corner = {0};
    for (size_t x = 0; x < width; x++) {
        Wide above = widen(row_above + x);
        Wide predicted = filter == SUB       ? left
                         : filter == UP      ? above
                         : filter == AVERAGE ? (left + above) >> 1
                         : filter == PAETH   ? paeth(left, above, corner)
                                             : (Wide){0};
        left = (widen(pixels + x * channels) + predicted) & 255;
        corner = above;
        texels[x] = narrow(left) | alpha;
    }
}

bool png_unfilter(const uint8_t *row, size_t width, size_t channels, const uint32_t *above,
                  uint32_t *texels) {
#pragma GCC unroll 5
    for (RowFilter filter = NONE; filter <= PAETH; filter++)
        if (*row == filter)
            unfilter(filter, row + 1, width, channels, above, texels);
    return *row <= PAETH;
}
