/* How much of a lone model's images the picture can show, so that the rest needn't be decoded. */
#pragma once

#include "input/asset/asset.h"

/* The most pixels that one unit of a material's UVs covers in the picture, for each
 * of the first `count` materials. It is infinite where that is unknown, as in any scene file. NULL
 * on failure. */
double *pixels_per_uv(const Import *import, size_t count);

/* The side that is enough for a texture's image, or 0 if all of it is needed. */
uint32_t enough_side(const Import *import, const Texture *texture, double pixels_per_uv);
