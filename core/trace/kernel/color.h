/* Colours as files hold them. */
#pragma once

#include "image/srgb.h"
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

/* As image/rgbe.h says. */
INLINE Rgb texel_light(Ints texel) {
    return vec_scale(texel_bytes(texel), (Lanes)((Words)texel >> 24 << 23) * 0x1p-9f);
}

/* Rounds channels from 0 to 255. The extra keeps an exact half from slipping down in a mean. */
INLINE Ints texel_of(Rgba bytes) {
    const float half = 0.5005f;
    return truncated(bytes.rgb.x + half) | truncated(bytes.rgb.y + half) << 8 |
           truncated(bytes.rgb.z + half) << 16 | (Ints)((Words)truncated(bytes.alpha + half) << 24);
}

INLINE Lanes level_from_srgb(Lanes level) {
    return pick(at_most(level, splat(SRGB_TOE)), level * (1 / SRGB_SLOPE),
                polynomial(level, SRGB_SERIES, SRGB_TERMS));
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
    /* The curve as a polynomial in the fourth root, to 1/500 of an 8-bit step. */
    static const float series[] = {-0.0614239142f, 0.162942125f, 1.25163918f,
                                   -0.570199397f,  0.282873544f, -0.0658315378f};
    Lanes curve = polynomial(square_root(square_root(level)), series, 6);
    return pick(at_most(level, splat(0.0031308f)), level * SRGB_SLOPE, curve);
}

INLINE Rgb encoded(Rgb color, float gamma) {
    return (Rgb){level_encoded(saturate(color.x), gamma), level_encoded(saturate(color.y), gamma),
                 level_encoded(saturate(color.z), gamma)};
}

/* Khronos' PBR Neutral. It takes off what a dielectric mirrors of white light, so that base colours
 * come out as they are, and rolls brighter light off towards white. */
INLINE Rgb tone_map_neutral(Rgb color) {
    const float knee = 0.76f, room = 1 - knee, whitening = 0.15f;
    Lanes least = min(vec_least(color), splat(0.08f));
    color = vec_sub(color, vec_of(nmad(least * 6.25f, least, least)));
    Lanes peak = max(vec_greatest(color), splat(knee)),
          mapped = 1 - room * room / (peak + room - knee);
    Lanes kept = 1 / mad(peak - mapped, splat(whitening), ONE);
    return vec_mix(vec_of(mapped), vec_scale(color, mapped / peak), kept);
}
