/* Colours as files hold them. */
#pragma once

#include "trace/kernel/vec.h"

typedef struct {
    Rgb rgb;
    Lanes alpha;
} Rgba;

/* Each from 0 to 255. */
INLINE Rgb texel_bytes(Ints texel) {
    return (Rgb){to_floats(texel & 255), to_floats(texel >> 8 & 255), to_floats(texel >> 16 & 255)};
}

INLINE Lanes texel_alpha(Ints texel) {
    return to_floats(texel >> 24 & 255);
}

/* Rounds channels from 0 to 255. The extra keeps an exact half from slipping down in a mean. */
INLINE Ints texel_of(Rgba bytes) {
    typedef uint32_t Words __attribute__((vector_size(sizeof(Ints))));
    const float half = 0.5005f;
    return truncated(bytes.rgb.x + half) | truncated(bytes.rgb.y + half) << 8 |
           truncated(bytes.rgb.z + half) << 16 | (Ints)((Words)truncated(bytes.alpha + half) << 24);
}

INLINE Lanes level_from_srgb(Lanes level) {
    Lanes curve = power((level + 0.055f) * (1 / 1.055f), splat(2.4f));
    return pick(at_most(level, splat(0.04045f)), level * (1 / 12.92f), curve);
}

INLINE Rgb from_srgb(Rgb color) {
    return (Rgb){level_from_srgb(color.x), level_from_srgb(color.y), level_from_srgb(color.z)};
}

/* For a level from 0 to 1. A gamma of 0 means sRGB. */
INLINE Lanes level_encoded(Lanes level, float gamma) {
    if (gamma == 1)
        return level;
    if (gamma > 0)
        return power(level, splat(1 / gamma));
    Lanes curve = mad(power(level, splat(1 / 2.4f)), splat(1.055f), splat(-0.055f));
    return pick(at_most(level, splat(0.0031308f)), level * 12.92f, curve);
}

INLINE Rgb encoded(Rgb color, float gamma) {
    return (Rgb){level_encoded(saturate(color.x), gamma), level_encoded(saturate(color.y), gamma),
                 level_encoded(saturate(color.z), gamma)};
}
