#include "image/png_filter.h"

#include <png.h>
#include <stdlib.h>

typedef uint8_t Sixteen __attribute__((vector_size(16), aligned(1), may_alias));

void filter_row_quickly(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size) {
    *out++ = PNG_FILTER_VALUE_UP;
    size_t i = 0;
    for (; i + sizeof(Sixteen) <= size; i += sizeof(Sixteen))
        *(Sixteen *)(out + i) = *(const Sixteen *)(row + i) - *(const Sixteen *)(above + i);
    for (; i < size; i++)
        out[i] = row[i] - above[i];
}

static int paeth(int left, int up, int corner) {
    int to_left = abs(up - corner), to_up = abs(left - corner);
    int to_corner = abs(left + up - 2 * corner);
    return to_left <= to_up && to_left <= to_corner ? left : to_up <= to_corner ? up : corner;
}

/* What each filter leaves of the byte at `at`. */
static inline void find_residuals(int8_t residuals[PNG_FILTER_VALUE_LAST], const uint8_t *row,
                                  const uint8_t *above, size_t at, size_t pixel_size) {
    int left = at < pixel_size ? 0 : row[at - pixel_size];
    int corner = at < pixel_size ? 0 : above[at - pixel_size];
    residuals[PNG_FILTER_VALUE_NONE] = (int8_t)row[at];
    residuals[PNG_FILTER_VALUE_SUB] = (int8_t)(row[at] - left);
    residuals[PNG_FILTER_VALUE_UP] = (int8_t)(row[at] - above[at]);
    residuals[PNG_FILTER_VALUE_AVG] = (int8_t)(row[at] - (left + above[at]) / 2);
    residuals[PNG_FILTER_VALUE_PAETH] = (int8_t)(row[at] - paeth(left, above[at], corner));
}

void filter_row_well(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size,
                     size_t pixel_size) {
    int8_t residuals[PNG_FILTER_VALUE_LAST];
    size_t costs[PNG_FILTER_VALUE_LAST] = {0};
    for (size_t i = 0; i < size; i++) {
        find_residuals(residuals, row, above, i, pixel_size);
        for (int filter = 0; filter < PNG_FILTER_VALUE_LAST; filter++)
            costs[filter] += (size_t)abs(residuals[filter]);
    }
    int best = PNG_FILTER_VALUE_NONE;
    for (int filter = 0; filter < PNG_FILTER_VALUE_LAST; filter++)
        best = costs[filter] < costs[best] ? filter : best;
    *out++ = (uint8_t)best;
    for (size_t i = 0; i < size; i++) {
        find_residuals(residuals, row, above, i, pixel_size);
        out[i] = (uint8_t)residuals[best];
    }
}
