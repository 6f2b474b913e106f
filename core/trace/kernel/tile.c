/* Samples the pixels of one tile. */
#include "trace/kernel/tile.h"

#include "trace/kernel/camera.h"
#include "trace/kernel/film.h"
#include "trace/kernel/occlusion.h"
#include "trace/kernel/traverse.h"

/* A pixel is sampled again if the square roots of its samples, which is about how they look, differ
 * by more than this in some channel. */
static const float EDGE_CONTRAST = 0.1f;

typedef struct {
    FilmTile pixels;
    Shader *shader;
    bool uneven[TILE_AREA];
} Tile;

/* The samples of one pixel so far. */
typedef struct {
    Quad sum, low, high;
    uint32_t count, pixel;
} Tally;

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
    const Render *render = shader->render;
    Level *level = &shader->first;
    /* Of a pixel's width, for each sample. A lone sample reads maps unfiltered. */
    float share = pattern->count > 1 ? 1 / sqrtf((float)pattern->count) : 0;
    shader->cones.spread = render->camera.pixel_growth * share;
    Path path = {vec_of(ONE), splat(render->camera.pixel_size * share), splat(MAX_SPAWNED_RAYS)};
    for (uint32_t done = 0; done < count; done += LANES) {
        uint32_t pixel = (first + done) / pattern->count, sample = (first + done) % pattern->count;
        Ints later = truncated((to_floats(lane_numbers()) + ((float)sample + 0.5f)) *
                               (1 / (float)pattern->count));
        Ints place = (Ints)permute(load(tile->pixels.places + pixel), later);
        Lanes x = to_floats((place & (TILE_SIDE - 1)) + (int32_t)tile->pixels.x) +
                  load(pattern->x + sample);
        Lanes y =
            to_floats(place / TILE_SIDE + (int32_t)tile->pixels.y) + load(pattern->y + sample);
        level->rays[done / LANES] =
            camera_ray(&render->camera, x, y, lanes_below((int32_t)(count - done)));
        level->paths[done / LANES] = path;
    }
    level->ray_count = count;
    level->depth_left = render->view->depth;
    level->unbent = true;
    level->uncovered = render->view->has_backdrop;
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
        float *mean = (float *)&tile->pixels.light[tally.pixel / LANES] + tally.pixel % LANES;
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
        Rgba *samples = pattern->count == 1 ? &tile->pixels.light[first / LANES] : level->light;
        FOR_EACH_BIT (packet, level_packets(level))
            samples[packet] = clamped(level->light[packet]);
        if (pattern->count > 1)
            tally_samples(tile, &tally, pattern->count, count);
    }
}

static void draw_listed(Tile *tile, const SamplePattern *pattern) {
    sample_pixels(tile, pattern);
    film_develop(&tile->shader->render->film, &tile->pixels);
}

static bool is_empty(const Tile *tile) {
    const Render *render = tile->shader->render;
    Ray corners = camera_line(
        &render->camera, to_floats((lane_numbers() & 1) * TILE_SIDE + (int32_t)tile->pixels.x),
        to_floats((lane_numbers() >> 1 & 1) * TILE_SIDE + (int32_t)tile->pixels.y));
    return !trace_may_hit(render->world, &corners) &&
           (!render->view->studio.floor_shadow ||
            probes_are_open(&render->cache, tile->pixels.x, tile->pixels.y));
}

void render_tile(Render *render, uint32_t x, uint32_t y, size_t worker) {
    Tile tile;
    tile.shader = shader_for(render, worker);
    if (!tile.shader)
        return;
    film_tile_begin(&render->film, x, y, &tile.pixels);
    if (is_empty(&tile)) {
        film_clear(&render->film, &tile.pixels);
        return;
    }
    film_tile_list_all(&tile.pixels);
    draw_listed(&tile, &render->samples);
    if (render->edge_samples.count) {
        keep_uneven_pixels(&tile);
        draw_listed(&tile, &render->edge_samples);
    }
}
