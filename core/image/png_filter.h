/* PNG's row filters. Each function writes the filter's byte and then `size` filtered bytes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Subtracts the row above, which costs next to nothing and suits rendered pictures. */
void filter_row_quickly(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size);

/* Uses the filter that leaves the smallest residuals. A pixel has `pixel_size` bytes. */
void filter_row_well(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size,
                     size_t pixel_size);
