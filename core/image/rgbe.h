/* Light of any brightness in one texel, after Ward's "Real Pixels" (1991): three mantissas, and in
 * alpha's place the exponent that they share. A channel is its mantissa times 2^(exponent - 136).
 */
#pragma once

#include <math.h>
#include <stdint.h>

#include "base/quad.h"

/* The exponents of texels that aren't black lie in this range, so that no sum of them overflows. */
enum { RGBE_LEAST_EXPONENT = 64, RGBE_MOST_EXPONENT = 176 };

/* Negative numbers and NaN become 0. The fourth lane is ignored. */
static inline uint32_t rgbe_pack(Quad light) {
    light = quad_min(quad_max(light, quad_all(0)), quad_all(0x1p47f));
    int exponent;
    frexpf(fmaxf(fmaxf(light[0], light[1]), light[2]) * (256 / 255.49f), &exponent);
    if (exponent + 128 < RGBE_LEAST_EXPONENT)
        return 0;
    light = light * ldexpf(1, 8 - exponent) + 0.5f;
    return (uint32_t)light[0] | (uint32_t)light[1] << 8 | (uint32_t)light[2] << 16 |
           (uint32_t)(exponent + 128) << 24;
}

static inline Quad rgbe_unpack(uint32_t texel) {
    union {
        uint32_t bits;
        float value;
    } scale = {texel >> 24 << 23};
    return (Quad){texel & 255, texel >> 8 & 255, texel >> 16 & 255} * (scale.value * 0x1p-9f);
}
