#include "trace/kernel/mipmap.h"

#include "image/rgbe.h"
#include "trace/pixel_pattern.h"

enum { MAX_TAPS = 4 };

/* The texels along one axis that a look-up blends. */
typedef struct {
    Ints index[MAX_TAPS];
    Lanes weight[MAX_TAPS];
} Taps;

/* A weighted sum of texels. Colours in a cut-out's holes hardly count. */
typedef struct {
    Rgb rgb;
    Lanes alpha, rgb_weight;
} Blend;

INLINE void blend_in(Blend *blend, Rgba texel, Lanes weight, bool cut_out) {
    blend->alpha = mad(texel.alpha, weight, blend->alpha);
    weight = cut_out ? weight * (texel.alpha + 0.01f) : weight;
    blend->rgb = vec_along(blend->rgb, texel.rgb, weight);
    blend->rgb_weight += weight;
}

/* How a level's texels become the numbers that are blended. It is a constant in each loop. */
typedef enum { TEXELS_PLAIN, TEXELS_SRGB, TEXELS_RGBE, TEXELS_ALPHA } TexelKind;

/* Plain channels and alpha run to 255, and decoded light to 1 or more. */
INLINE Rgba decoded(Rgba bytes, Ints texel, TexelKind kind) {
    if (kind == TEXELS_RGBE)
        return (Rgba){texel_light(texel), splat(255)};
    if (kind == TEXELS_SRGB)
        bytes.rgb = from_srgb(vec_scale(bytes.rgb, splat(1 / 255.f)));
    return bytes;
}

INLINE TexelKind kind_of(const Mipmap *mipmap) {
    return mipmap->levels[0].rgbe ? TEXELS_RGBE : mipmap->srgb ? TEXELS_SRGB : TEXELS_PLAIN;
}

INLINE Ints wrap(Ints index, int32_t size, Mask repeat) {
    index = pick_int(repeat & less_int(index, splat_int(0)), index + size, index);
    index = pick_int(repeat & ~less_int(index, splat_int(size)), index - size, index);
    index = pick_int(less_int(index, splat_int(0)), splat_int(0), index);
    return pick_int(less_int(index, splat_int(size)), index, splat_int(size - 1));
}

INLINE Lanes fraction_of(Lanes place, Mask repeat) {
    return any(repeat) ? pick(repeat, place - round_down(place), place) : place;
}

/* A `ramp` below one texel narrows the blend between two to that, which leaves them hard squares
 * with smooth edges. */
INLINE void linear_taps(Lanes place, uint32_t size, Mask repeat, const Lanes *ramp, Taps *taps) {
    Lanes texel = mad(saturate(fraction_of(place, repeat)), splat((float)size), splat(0.5f));
    Ints after = truncated(texel), last = splat_int((int32_t)size - 1), zero = {0};
    Lanes f = texel - to_floats(after);
    if (ramp)
        f = saturate((f - 0.5f) / clamp(*ramp * (float)size, 1e-6f, 1) + 0.5f);
    taps->weight[0] = 1 - f;
    taps->weight[1] = f;
    taps->index[0] = pick_int(equal_int(after, zero), pick_int(repeat, last, zero), after - 1);
    taps->index[1] = pick_int(less_int(last, after), pick_int(repeat, zero, last), after);
}

/* Catmull and Rom's. */
INLINE void cubic_taps(Lanes place, uint32_t size, Mask repeat, Taps *taps) {
    Lanes texel = mad(clamp(fraction_of(place, repeat), -2, 3), splat((float)size), splat(-0.5f));
    Lanes base = round_down(texel), f = texel - base;
    taps->weight[0] = ((2 - f) * f - 1) * f / 2;
    taps->weight[1] = ((3 * f - 5) * f * f + 2) / 2;
    taps->weight[2] = ((4 - 3 * f) * f + 1) * f / 2;
    taps->weight[3] = (f - 1) * f * f / 2;
#pragma GCC unroll 4
    for (int i = 0; i < MAX_TAPS; i++)
        taps->index[i] = wrap(truncated(base) + (i - 1), (int32_t)size, repeat);
}

INLINE Rgba texel_at(const Image *image, Ints index, TexelKind kind) {
    Ints texel = gather(image->texels, index);
    Rgba bytes = {texel_bytes(texel), texel_alpha(texel)};
    if (kind != TEXELS_RGBE && image->low_bytes) {
        Ints low = gather(image->low_bytes, index);
        bytes.rgb = vec_mix(bytes.rgb, texel_bytes(low), splat(1 / 257.f));
        bytes.alpha = mix(bytes.alpha, texel_alpha(low), splat(1 / 257.f));
    }
    return decoded(bytes, texel, kind);
}

INLINE Rgba read_taps(const Image *image, const MipmapPoint *point, TexelKind kind, bool cut_out,
                      int count) {
    Taps columns, rows;
    if (count == MAX_TAPS) {
        cubic_taps(point->u, image->width, point->repeat_u, &columns);
        cubic_taps(1 - point->v, image->height, point->repeat_v, &rows);
    } else {
        linear_taps(point->u, image->width, point->repeat_u, point->nearest ? &point->u_blur : NULL,
                    &columns);
        linear_taps(1 - point->v, image->height, point->repeat_v,
                    point->nearest ? &point->v_blur : NULL, &rows);
    }
    Blend blend = {0};
#pragma GCC unroll 2
    for (int y = 0; y < count; y++)
#pragma GCC unroll 2
        for (int x = 0; x < count; x++)
            blend_in(
                &blend,
                texel_at(image, rows.index[y] * (int32_t)image->width + columns.index[x], kind),
                rows.weight[y] * columns.weight[x], cut_out);
    Lanes alpha = saturate(blend.alpha * (1 / 255.f));
    if (kind == TEXELS_ALPHA)
        return (Rgba){vec_of(ZERO), alpha};
    Lanes scale = cut_out ? 1 / blend.rgb_weight : ONE;
    Rgb rgb = vec_max(vec_scale(blend.rgb, kind == TEXELS_PLAIN ? scale * (1 / 255.f) : scale),
                      vec_of(ZERO));
    return (Rgba){kind == TEXELS_RGBE ? rgb : vec_min(rgb, vec_of(ONE)), alpha};
}

static Rgba read_level(const Mipmap *mipmap, uint32_t level, const MipmapPoint *point) {
    const Image *image = &mipmap->levels[level];
    TexelKind kind = kind_of(mipmap);
    if (point->bicubic && !point->nearest)
        return read_taps(image, point, kind, mipmap->cut_out, MAX_TAPS);
    if (kind == TEXELS_RGBE)
        return read_taps(image, point, TEXELS_RGBE, false, 2);
    if (point->alpha_only)
        return read_taps(image, point, TEXELS_ALPHA, false, 2);
    if (mipmap->cut_out)
        return read_taps(image, point, kind, true, 2);
    return kind == TEXELS_SRGB ? read_taps(image, point, TEXELS_SRGB, false, 2)
                               : read_taps(image, point, TEXELS_PLAIN, false, 2);
}

Rgba mipmap_read_between(const Mipmap *mipmap, const MipmapPoint *point, Lanes level,
                         float steepness) {
    Rgba sum = {0};
    uint32_t each = (uint32_t)least_lane(pick(point->lanes, level, splat(MAX_MIP_LEVELS)));
    for (; any(point->lanes & less(splat((float)each - 1), level)); each++) {
        Lanes weight =
            saturate(mad(0.5f - absolute(level - (float)each), splat(steepness), splat(0.5f)));
        if (!any(point->lanes & positive(weight)))
            continue;
        Rgba part = read_level(mipmap, each, point);
        sum = (Rgba){vec_along(sum.rgb, part.rgb, weight), mad(part.alpha, weight, sum.alpha)};
    }
    return sum;
}

/* Blending levels only about halfway between two hides the seam at little cost. */
Rgba mipmap_read(const Mipmap *mipmap, const MipmapPoint *point) {
    const Image *image = &mipmap->levels[0];
    Lanes texels = max(point->u_blur * (float)image->width, point->v_blur * (float)image->height);
    if (mipmap->level_count == 1 || !any(point->lanes & less(splat(1.25f), texels)))
        return read_level(mipmap, 0, point);
    Lanes level = natural_log(max(texels, ONE)) * (float)M_LOG2E;
    return mipmap_read_between(mipmap, point, clamp(level, 0, (float)mipmap->level_count - 1), 3);
}

/* The columns of a row, which rise and span less than 2 * LANES. */
INLINE Ints texels_of_row(const Image *image, uint32_t row, Ints columns) {
    size_t start = (size_t)row * image->width, first = start + (size_t)columns[0];
    if (first + 2 * LANES > (size_t)image->width * image->height)
        return gather(image->texels + start, columns);
    return (Ints)permute_pair(load(image->texels + first), load(image->texels + first + LANES),
                              columns - columns[0]);
}

/* The share of texel 2 * place + tap, for a tap of -1, 0 or 1, in that place of the next level. An
 * odd size shrinks by a little less than half, so three texels overlap each. */
INLINE Lanes tap_share(Lanes place, int32_t tap, uint32_t size) {
    if (size % 2 == 0)
        return splat(0.5f);
    float next_size = (float)(size + 1) / 2;
    return (tap < 0 ? place : tap > 0 ? next_size - 1 - place : splat(next_size)) / (float)size;
}

INLINE Ints texel_for(const Blend *blend, TexelKind kind) {
    Rgba mean = {vec_scale(blend->rgb, 1 / blend->rgb_weight), blend->alpha};
    if (kind == TEXELS_SRGB)
        mean.rgb = vec_scale(encoded(mean.rgb, 0), splat(255));
    Ints texel = texel_of(mean);
    for (int lane = 0; kind == TEXELS_RGBE && lane < LANES; lane++)
        texel[lane] =
            (int32_t)rgbe_pack((Quad){mean.rgb.x[lane], mean.rgb.y[lane], mean.rgb.z[lane]});
    return texel;
}

INLINE Ints shrunk(const Mipmap *mipmap, const Image *from, uint32_t x, uint32_t y) {
    TexelKind kind = kind_of(mipmap);
    Blend blend = {0};
    Ints places = lane_numbers() + (int32_t)x;
    for (int32_t down = -(int32_t)(from->height % 2); down < 2; down++) {
        Ints row = wrap(splat_int(2 * (int32_t)y + down), (int32_t)from->height, NO_LANES);
        Lanes row_share = tap_share(splat((float)y), down, from->height);
        for (int32_t across = -(int32_t)(from->width % 2); across < 2; across++) {
            Ints columns = wrap(2 * places + across, (int32_t)from->width, NO_LANES);
            Ints texel = texels_of_row(from, (uint32_t)row[0], columns);
            blend_in(&blend, decoded((Rgba){texel_bytes(texel), texel_alpha(texel)}, texel, kind),
                     row_share * tap_share(to_floats(places), across, from->width),
                     mipmap->cut_out);
        }
    }
    return texel_for(&blend, kind);
}

/* The rounded mean of each byte of four texels, with two bytes at a time in each half of a word. */
INLINE Ints mean_of_bytes(const Ints texels[4]) {
    Words even = (Words)splat_int(0x00020002), odd = even;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        even += (Words)texels[i] & 0x00ff00ff;
        odd += (Words)texels[i] >> 8 & 0x00ff00ff;
    }
    return (Ints)((even >> 2 & 0x00ff00ff) | (odd << 6 & 0xff00ff00));
}

/* The same where both sizes are even, and a whole register of texels lies ahead. */
INLINE Ints halved(const Mipmap *mipmap, const Image *from, uint32_t x, uint32_t y) {
    Ints texels[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const uint32_t *row = from->texels + (size_t)(2 * y + i / 2) * from->width + 2 * x;
        texels[i] = (Ints)permute_pair(load(row), load(row + LANES), 2 * lane_numbers() + i % 2);
    }
    TexelKind kind = kind_of(mipmap);
    if (kind == TEXELS_PLAIN && !mipmap->cut_out)
        return mean_of_bytes(texels);
    Blend blend = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        blend_in(&blend,
                 decoded((Rgba){texel_bytes(texels[i]), texel_alpha(texels[i])}, texels[i], kind),
                 splat(0.25f), mipmap->cut_out);
    return texel_for(&blend, kind);
}

void shrink_rows(const Mipmap *mipmap, uint32_t level, uint32_t first, uint32_t count) {
    const Image *to = &mipmap->levels[level], *from = to - 1;
    /* Which way a texel is made must not depend on the number of lanes. */
    uint32_t quick = from->width % 2 || from->height % 2 ? 0 : to->width / MAX_LANES * MAX_LANES;
    for (uint32_t y = first; y < first + count; y++) {
        uint32_t *out = to->texels + (size_t)y * to->width;
        for (uint32_t x = 0; x < quick; x += LANES)
            store(out + x, (Lanes)halved(mipmap, from, x, y));
        for (uint32_t x = quick; x < to->width; x += LANES) {
            Ints texels = shrunk(mipmap, from, x, y);
            memcpy(out + x, &texels, (to->width - x < LANES ? to->width - x : LANES) * sizeof *out);
        }
    }
}
