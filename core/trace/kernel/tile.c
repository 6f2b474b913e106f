/* Samples the pixels of one tile, and writes their bytes. */
#include "trace/kernel/tile.h"

#include "trace/kernel/lens.h"
#include "trace/kernel/probes.h"
#include "trace/kernel/traverse.h"

/* A pixel is sampled again if the square roots of its samples, which is about how they look, differ
 * by more than this in some channel. */
static const float EDGE_CONTRAST = 0.1f;

/* Some pixels of a tile, each as row * TILE_SIDE + column. */
typedef struct {
    _Alignas(64) int32_t places[TILE_AREA + LANES];
    uint32_t count;
} PixelList;

typedef struct {
    Shader *shader;
    uint32_t x, y, width, height;
    PixelList pixels;
    Rgba means[TILE_AREA / LANES]; /* in the list's order */
    bool uneven[TILE_AREA];
} Tile;

/* The samples of one pixel so far. */
typedef struct {
    Quad sum, low, high;
    uint32_t count, pixel;
} Tally;

static void list_all_pixels(Tile *tile) {
    PixelList *list = &tile->pixels;
    list->count = 0;
    for (int32_t first = 0; first < TILE_AREA; first += LANES) {
        Ints column = morton_x(lane_numbers() + first), row = morton_y(lane_numbers() + first);
        Mask inside = less_int(column, splat_int((int32_t)tile->width)) &
                      less_int(row, splat_int((int32_t)tile->height));
        store(list->places + list->count,
              permute((Lanes)(row * TILE_SIDE + column), set_lanes(inside)));
        list->count += count_lanes(inside);
    }
    store(list->places + list->count, ZERO);
}

static void keep_uneven_pixels(Tile *tile) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tile->pixels.count; i++) {
        tile->pixels.places[kept] = tile->pixels.places[i];
        kept += tile->uneven[i];
    }
    tile->pixels.count = kept;
}

/* The samples of all listed pixels are numbered in a row. This aims `count` of them from `first`.
 */
static void aim(const Tile *tile, const SamplePattern *pattern, uint32_t first, uint32_t count) {
    Shader *shader = tile->shader;
    const Frame *frame = shader->frame;
    Level *level = &shader->first;
    float share = 1 / sqrtf((float)pattern->count); /* of a pixel's width, for each sample */
    shader->sight.spread = frame->lens.pixel_growth * share;
    Path path = {vec_of(ONE), splat(frame->lens.pixel_size * share), splat(MAX_SPAWNED_RAYS)};
    for (uint32_t done = 0; done < count; done += LANES) {
        uint32_t pixel = (first + done) / pattern->count, sample = (first + done) % pattern->count;
        Ints later = truncated((to_floats(lane_numbers()) + ((float)sample + 0.5f)) *
                               (1 / (float)pattern->count));
        Ints place = (Ints)permute(load(tile->pixels.places + pixel), later);
        Lanes x =
            to_floats((place & (TILE_SIDE - 1)) + (int32_t)tile->x) + load(pattern->x + sample);
        Lanes y = to_floats(place / TILE_SIDE + (int32_t)tile->y) + load(pattern->y + sample);
        level->rays[done / LANES] = lens_ray(frame, x, y, lanes_below((int32_t)(count - done)));
        level->paths[done / LANES] = path;
    }
    level->ray_count = count;
    level->depth_left = frame->shot->depth;
    level->unbent = true;
    level->uncovered = frame->shot->has_backdrop;
}

/* A highlight on something clear covers as much of the backdrop as it needs to show. */
INLINE Rgba clamped(Rgba light) {
    Rgb rgb = vec_min(vec_max(light.rgb, vec_of(ZERO)), vec_of(ONE));
    return (Rgba){rgb, max(light.alpha, vec_greatest(rgb))};
}

INLINE Tally tally_for(uint32_t pixel) {
    return (Tally){.low = quad_all(1), .pixel = pixel};
}

/* sqrt(high) - sqrt(low) > contrast, without the roots. */
INLINE bool is_uneven(const Tally *tally) {
    Quad gap = tally->high - tally->low;
    Quad excess = gap * gap - 2 * EDGE_CONTRAST * EDGE_CONTRAST * (tally->high + tally->low);
    return (excess[0] > 0) | (excess[1] > 0) | (excess[2] > 0) | (excess[3] > 0);
}

static void tally_samples(Tile *tile, Tally *so_far, uint32_t samples, uint32_t count) {
    const Rgba *light = tile->shader->first.light;
    Tally tally = *so_far;
    for (uint32_t i = 0; i < count; i++) {
        const float *at = (const float *)&light[i / LANES] + i % LANES;
        Quad sample = {at[0], at[LANES], at[2 * LANES], at[3 * LANES]};
        tally.sum += sample;
        tally.low = quad_min(tally.low, sample);
        tally.high = quad_max(tally.high, sample);
        if (++tally.count < samples)
            continue;
        float *mean = (float *)&tile->means[tally.pixel / LANES] + tally.pixel % LANES;
        tally.sum /= (float)samples;
        for (int channel = 0; channel < 4; channel++)
            mean[channel * LANES] = tally.sum[channel];
        tile->uneven[tally.pixel] = is_uneven(&tally);
        tally = tally_for(tally.pixel + 1);
    }
    *so_far = tally;
}

static void sample_pixels(Tile *tile, const SamplePattern *pattern) {
    Level *level = &tile->shader->first;
    uint32_t total = tile->pixels.count * pattern->count;
    Tally tally = tally_for(0);
    for (uint32_t first = 0; first < total; first += BUNDLE_RAYS) {
        uint32_t count = total - first < BUNDLE_RAYS ? total - first : BUNDLE_RAYS;
        aim(tile, pattern, first, count);
        shade(tile->shader, level);
        Rgba *samples = pattern->count == 1 ? &tile->means[first / LANES] : level->light;
        FOR_EACH_BIT (packet, level_packets(level))
            samples[packet] = clamped(level->light[packet]);
        if (pattern->count > 1)
            tally_samples(tile, &tally, pattern->count, count);
    }
}

/* An uncovered pixel is laid over the background as a browser would lay the transparent PNG. */
INLINE Ints developed(const Shot *shot, Rgba mean) {
    float gamma = (float)shot->gamma;
    if (shot->has_backdrop)
        mean.rgb = vec_scale(mean.rgb, 1 / max(mean.alpha, splat(1e-6f)));
    Rgb rgb = encoded(mean.rgb, gamma);
    if (shot->has_backdrop && !shot->transparent)
        rgb = vec_mix(encoded(rgb_splat(shot->background), gamma), rgb, mean.alpha);
    return texel_of((Rgba){vec_scale(rgb, splat(255)), saturate(mean.alpha) * 255});
}

INLINE uint8_t *top_left(const Tile *tile, size_t pixel_size) {
    const Frame *frame = tile->shader->frame;
    return frame->pixels + (tile->y - frame->first_row) * frame->stride + tile->x * pixel_size;
}

INLINE void write_listed(const Tile *tile, const uint32_t *texels, size_t pixel_size) {
    uint8_t *corner = top_left(tile, pixel_size);
    size_t stride = tile->shader->frame->stride, count = tile->pixels.count;
    for (size_t i = 0; i < count; i++) {
        size_t place = (size_t)tile->pixels.places[i];
        memcpy(corner + place / TILE_SIDE * stride + place % TILE_SIDE * pixel_size, &texels[i],
               pixel_size);
    }
}

static void draw_listed(Tile *tile, const SamplePattern *pattern) {
    const Shot *shot = tile->shader->frame->shot;
    uint32_t texels[TILE_AREA];
    sample_pixels(tile, pattern);
    for (uint32_t i = 0; i < tile->pixels.count; i += LANES)
        store(texels + i, (Lanes)developed(shot, tile->means[i / LANES]));
    if (shot->transparent)
        write_listed(tile, texels, 4);
    else
        write_listed(tile, texels, 3);
}

static bool is_empty(const Tile *tile) {
    const Frame *frame = tile->shader->frame;
    Ray corners = lens_line(frame, to_floats((lane_numbers() & 1) * TILE_SIDE + (int32_t)tile->x),
                            to_floats((lane_numbers() >> 1 & 1) * TILE_SIDE + (int32_t)tile->y));
    return !trace_may_hit(frame->world, &corners) &&
           (!frame->shot->studio.floor_shadow || probes_are_open(&frame->probes, tile->x, tile->y));
}

static void fill_with_background(const Tile *tile) {
    const Frame *frame = tile->shader->frame;
    const Shot *shot = frame->shot;
    Rgba nothing = shot->has_backdrop ? (Rgba){0} : (Rgba){rgb_splat(shot->background), ONE};
    int32_t texel = developed(shot, nothing)[0];
    size_t pixel_size = shot->transparent ? 4 : 3;
    uint8_t row[4 * TILE_SIDE];
    for (size_t x = 0; x < TILE_SIDE; x++)
        memcpy(row + x * pixel_size, &texel, sizeof texel);
    for (size_t y = 0; y < tile->height; y++)
        memcpy(top_left(tile, pixel_size) + y * frame->stride, row, tile->width * pixel_size);
}

/* The rows were last read by whichever core compressed them. Asking for them, and for the next
 * tile's, before tracing hides the wait. */
static void claim_rows(const Tile *tile) {
    const Frame *frame = tile->shader->frame;
    const uint8_t *row = top_left(tile, frame->shot->transparent ? 4 : 3);
    for (uint32_t y = 0; y < tile->height; y++, row += frame->stride) {
        __builtin_prefetch(row, 1);
        __builtin_prefetch(row + 64, 1);
    }
}

void render_tile(Frame *frame, uint32_t x, uint32_t y, size_t worker) {
    Tile tile;
    tile.shader = shader_for(frame, worker);
    if (!tile.shader)
        return;
    tile.x = x;
    tile.y = y;
    tile.width = frame->shot->width - x < TILE_SIDE ? frame->shot->width - x : TILE_SIDE;
    tile.height = frame->shot->height - y < TILE_SIDE ? frame->shot->height - y : TILE_SIDE;
    claim_rows(&tile);
    if (is_empty(&tile)) {
        fill_with_background(&tile);
        return;
    }
    list_all_pixels(&tile);
    draw_listed(&tile, &frame->samples);
    if (frame->edge_samples.count) {
        keep_uneven_pixels(&tile);
        draw_listed(&tile, &frame->edge_samples);
    }
}
