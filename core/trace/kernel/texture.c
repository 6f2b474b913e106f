#include "trace/kernel/texture.h"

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

INLINE void blend_in(Blend *blend, Rgba bytes, Lanes weight, bool cut_out) {
    blend->alpha = mad(bytes.alpha, weight, blend->alpha);
    weight = cut_out ? weight * (bytes.alpha + 0.01f) : weight;
    blend->rgb = vec_along(blend->rgb, bytes.rgb, weight);
    blend->rgb_weight += weight;
}

INLINE Ints wrap(Ints index, int32_t size, Mask repeat) {
    index = pick_int(repeat & less_int(index, splat_int(0)), index + size, index);
    index = pick_int(repeat & ~less_int(index, splat_int(size)), index - size, index);
    index = pick_int(less_int(index, splat_int(0)), splat_int(0), index);
    return pick_int(less_int(index, splat_int(size)), index, splat_int(size - 1));
}

/* Two linear taps, or Catmull and Rom's four. */
INLINE void taps_at(Lanes place, uint32_t size, Mask repeat, int count, Taps *taps) {
    place = clamp(pick(repeat, place - round_down(place), place), -2, 3);
    Lanes texel = mad(place, splat((float)size), splat(-0.5f)), base = round_down(texel);
    Lanes f = texel - base;
    if (count == 2) {
        taps->weight[0] = 1 - f;
        taps->weight[1] = f;
    } else {
        taps->weight[0] = ((2 - f) * f - 1) * f / 2;
        taps->weight[1] = ((3 * f - 5) * f * f + 2) / 2;
        taps->weight[2] = ((4 - 3 * f) * f + 1) * f / 2;
        taps->weight[3] = (f - 1) * f * f / 2;
    }
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        taps->index[i] = wrap(truncated(base) + (i + 1 - count / 2), (int32_t)size, repeat);
}

INLINE Rgba bytes_at(const Image *image, Ints index) {
    Ints texel = gather(image->texels, index);
    Rgba bytes = {texel_bytes(texel), texel_alpha(texel)};
    if (image->low_bytes) {
        Ints low = gather(image->low_bytes, index);
        bytes.rgb = vec_mix(bytes.rgb, texel_bytes(low), splat(1 / 257.f));
        bytes.alpha = mix(bytes.alpha, texel_alpha(low), splat(1 / 257.f));
    }
    return bytes;
}

INLINE Rgba read_taps(const Image *image, const TexturePoint *point, bool cut_out, int count) {
    Taps columns, rows;
    taps_at(point->u, image->width, point->repeat_u, count, &columns);
    taps_at(1 - point->v, image->height, point->repeat_v, count, &rows);
    Blend blend = {0};
#pragma GCC unroll 2
    for (int y = 0; y < count; y++)
#pragma GCC unroll 4
        for (int x = 0; x < count; x++)
            blend_in(&blend,
                     bytes_at(image, rows.index[y] * (int32_t)image->width + columns.index[x]),
                     rows.weight[y] * columns.weight[x], cut_out);
    Rgb rgb = vec_scale(blend.rgb, 1 / (255 * blend.rgb_weight));
    return (Rgba){{saturate(rgb.x), saturate(rgb.y), saturate(rgb.z)},
                  saturate(blend.alpha * (1 / 255.f))};
}

static Rgba read_level(const Mipmap *mipmap, uint32_t level, const TexturePoint *point) {
    return point->bicubic ? read_taps(&mipmap->levels[level], point, mipmap->cut_out, 4)
                          : read_taps(&mipmap->levels[level], point, mipmap->cut_out, 2);
}

/* Each lane reads the level whose texels are nearest its sample in size. Only about halfway
 * between two does it blend them, which hides the seam at little cost. */
Rgba texture_read(const Mipmap *mipmap, const TexturePoint *point) {
    const Image *image = &mipmap->levels[0];
    Lanes texels = max(point->u_blur * (float)image->width, point->v_blur * (float)image->height);
    if (mipmap->level_count == 1 || !any(point->lanes & less(ONE, texels)))
        return read_level(mipmap, 0, point);

    Lanes ideal =
        clamp(natural_log(max(texels, ONE)) * (float)M_LOG2E, 0, (float)mipmap->level_count - 1);
    Rgba sum = {0};
    for (uint32_t level = 0; any(point->lanes & less(splat((float)level - 1), ideal)); level++) {
        Lanes weight = saturate(2 - 3 * absolute(ideal - (float)level));
        if (!any(point->lanes & positive(weight)))
            continue;
        Rgba part = read_level(mipmap, level, point);
        sum = (Rgba){vec_along(sum.rgb, part.rgb, weight), mad(part.alpha, weight, sum.alpha)};
    }
    return sum;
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

/* Squares stand in for linear light, at a fraction of its cost. */
INLINE Ints shrunk(const Mipmap *mipmap, const Image *from, uint32_t x, uint32_t y) {
    Blend blend = {0};
    Ints places = lane_numbers() + (int32_t)x;
    for (int32_t down = -(int32_t)(from->height % 2); down < 2; down++) {
        Ints row = wrap(splat_int(2 * (int32_t)y + down), (int32_t)from->height, NO_LANES);
        Lanes row_share = tap_share(splat((float)y), down, from->height);
        for (int32_t across = -(int32_t)(from->width % 2); across < 2; across++) {
            Ints columns = wrap(2 * places + across, (int32_t)from->width, NO_LANES);
            Ints texel = texels_of_row(from, (uint32_t)row[0], columns);
            Rgb rgb = texel_bytes(texel);
            blend_in(&blend, (Rgba){mipmap->srgb ? vec_mul(rgb, rgb) : rgb, texel_alpha(texel)},
                     row_share * tap_share(to_floats(places), across, from->width),
                     mipmap->cut_out);
        }
    }
    Rgb mean = vec_scale(blend.rgb, 1 / blend.rgb_weight);
    if (mipmap->srgb)
        mean = (Rgb){square_root(mean.x), square_root(mean.y), square_root(mean.z)};
    return texel_of((Rgba){mean, blend.alpha});
}

void shrink_rows(const Mipmap *mipmap, uint32_t level, uint32_t first, uint32_t count) {
    const Image *to = &mipmap->levels[level];
    for (uint32_t y = first; y < first + count; y++) {
        for (uint32_t x = 0; x < to->width; x += LANES) {
            Ints texels = shrunk(mipmap, to - 1, x, y);
            uint32_t *out = to->texels + (size_t)y * to->width + x;
            if (x + LANES <= to->width)
                store(out, (Lanes)texels);
            else
                memcpy(out, &texels, (to->width - x) * sizeof *out);
        }
    }
}
