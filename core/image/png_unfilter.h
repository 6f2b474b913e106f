/* Undoes PNG's row filters for 8-bit RGB and RGBA, which nearly all textures are. libpng goes byte
 * by byte, and this by whole texels. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `row` is the filter's byte, `width` pixels of 3 or 4 channels, and a byte that may be read.
 * `above` holds the texels of the row before, or zeros, and may be `texels` itself. False if the
 * filter is unknown. */
bool png_unfilter(const uint8_t *row, size_t width, size_t channels, const uint32_t *above,
                  uint32_t *texels);
