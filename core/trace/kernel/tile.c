/* Samples the pixels of one tile, and averages their light for the film. */
#include "trace/kernel/tile.h"

#include "trace/kernel/camera.h"
#include "trace/kernel/film.h"
#include "trace/kernel/occlusion.h"
#include "trace/kernel/studio.h"
#include "trace/kernel/whitted.h"

/* A pixel is sampled again if the square roots of its samples, which is about how they look, differ
 * by more than this in some channel. */
static const float EDGE_CONTRAST = 0.1f;

typedef enum { PIXEL_DONE, PIXEL_EDGE, PIXEL_FROSTED } Verdict;

typedef struct {
    FilmTile pixels;
    Integrator *integrator;
    uint8_t verdicts[TILE_AREA]; /* in the list's order */
} Tile;

/* Of a sample's traits, a pixel takes the greatest. */
typedef struct {
    Lanes dimming; /* what brought its light down to 1; 0 if it covers nothing */
    Lanes lit;     /* 1 unless it shows only an unlit colour */
    Lanes frosted;
} SampleTraits;

/* The samples of one pixel so far. */
typedef struct {
    Quad sum, low, high, traits;
    uint32_t count, pixel;
} PixelSum;

/* The samples of all listed pixels are numbered in a row. This aims `count` of them from `first`.
 */
static void aim(const Tile *tile, const PixelPattern *pattern, uint32_t first, uint32_t count) {
    const Render *render = tile->integrator->render;
    Wavefront *wave = &tile->integrator->first;
    /* Of a pixel's width, for each sample. The course's lone sample reads maps unfiltered. */
    float share =
        pattern->count > 1 || render->world->physical ? 1 / sqrtf((float)pattern->count) : 0;
    Path path = {
        vec_of(ONE), splat(render->camera.pixel_size * share), splat(MAX_SPAWNED_RAYS), {0}};
    for (uint32_t done = 0; done < count; done += LANES) {
        uint32_t pixel = (first + done) / pattern->count, sample = (first + done) % pattern->count;
        Ints later = truncated((to_floats(lane_numbers()) + ((float)sample + 0.5f)) *
                               (1 / (float)pattern->count));
        Ints place = (Ints)permute(load(tile->pixels.places + pixel), later);
        Ints x = (place & (TILE_SIDE - 1)) + (int32_t)tile->pixels.x,
             y = place / TILE_SIDE + (int32_t)tile->pixels.y;
        Ray *ray = &wave->rays[done / LANES];
        *ray = camera_ray(&render->camera, to_floats(x) + load(pattern->x + sample),
                          to_floats(y) + load(pattern->y + sample),
                          lanes_below((int32_t)(count - done)));
        if (render->draws_by_chance)
            path.key = sample_key(
                x, y, lane_numbers() + (int32_t)sample - later * (int32_t)pattern->count);
        wave->paths[done / LANES] = path;
        if (render->world->physical)
            wave->physical[done / LANES] = (PhysicalPath){.gaze = ray->direction};
    }
    wave->ray_count = count;
    wave->depth_left = render->view->depth;
    wave->spread = render->camera.pixel_growth * share;
    wave->unbent = true;
    wave->uncovered = render->view->has_backdrop;
}

/* No sample is brighter than 1, so that a highlight's edge is as smooth as any other. The course
 * clips each channel. Where the film can use brighter light, a sample is dimmed as a whole instead,
 * and a pixel whose samples were all dimmed gets that back. A highlight on something clear covers
 * as much of the backdrop as it needs to show. */
INLINE Rgba limited(const Render *render, const Wavefront *wave, size_t packet,
                    SampleTraits *traits) {
    Rgba light = wave->light[packet];
    Mask unlit = wave->surfaces[packet].unlit;
    Rgb rgb = vec_scale(vec_max(light.rgb, vec_of(ZERO)),
                        pick(unlit, ONE, splat(render->view->exposure)));
    if (render->keeps_highlights) {
        Lanes dimming = pick(unlit, ONE, 1 / clamp(vec_greatest(rgb), 1, 1e6f));
        rgb = vec_scale(rgb, dimming);
        *traits = (SampleTraits){pick(positive(light.alpha), dimming, ZERO),
                                 pick(unlit | ~positive(vec_greatest(rgb)), ZERO, ONE),
                                 pick(wave->frosted[packet], ONE, ZERO)};
    }
    rgb = vec_min(rgb, vec_of(ONE));
    return (Rgba){rgb, max(light.alpha, vec_greatest(rgb))};
}

INLINE PixelSum sum_for(uint32_t pixel) {
    return (PixelSum){.low = quad_all(1), .pixel = pixel};
}

/* sqrt(high) - sqrt(low) > contrast, without the roots. */
INLINE bool is_uneven(const PixelSum *sum) {
    Quad gap = sum->high - sum->low;
    Quad excess = gap * gap - 2 * EDGE_CONTRAST * EDGE_CONTRAST * (sum->high + sum->low);
    return (excess[0] > 0) | (excess[1] > 0) | (excess[2] > 0) | (excess[3] > 0);
}

INLINE void finish_pixel(Tile *tile, const PixelSum *sum, bool with_traits) {
    float *mean = (float *)&tile->pixels.light[sum->pixel / LANES] + sum->pixel % LANES;
    Quad light = sum->sum / (float)sum->count;
    for (int channel = 0; channel < 4; channel++)
        mean[channel * LANES] = light[channel];
    if (with_traits) {
        tile->pixels.dimming[sum->pixel] = sum->traits[0];
        tile->pixels.lit[sum->pixel] = sum->traits[1];
        tile->verdicts[sum->pixel] = sum->traits[2] > 0 ? PIXEL_FROSTED : is_uneven(sum);
    }
}

INLINE void add_samples(Tile *tile, PixelSum *so_far, uint32_t samples,
                        const SampleTraits *traits) {
    const Wavefront *wave = &tile->integrator->first;
    PixelSum sum = *so_far;
    for (uint32_t i = 0, count = wave->ray_count; i < count; i++) {
        const float *at = (const float *)&wave->light[i / LANES] + i % LANES;
        Quad sample = {at[0], at[LANES], at[2 * LANES], at[3 * LANES]};
        sum.sum += sample;
        if (traits) {
            at = (const float *)&traits[i / LANES] + i % LANES;
            sum.traits = quad_max(sum.traits, (Quad){at[0], at[LANES], at[2 * LANES]});
            sum.low = quad_min(sum.low, sample);
            sum.high = quad_max(sum.high, sample);
        }
        if (++sum.count == samples) {
            finish_pixel(tile, &sum, traits != NULL);
            sum = sum_for(sum.pixel + 1);
        }
    }
    *so_far = sum;
}

static void draw_listed(Tile *tile, const PixelPattern *pattern) {
    Render *render = tile->integrator->render;
    Wavefront *wave = &tile->integrator->first;
    uint32_t total = tile->pixels.count * pattern->count;
    bool direct = pattern->count == 1 && !render->keeps_highlights;
    PixelSum sum = sum_for(0);
    SampleTraits traits[PACKETS];
    for (uint32_t first = 0; first < total; first += BUNDLE_RAYS) {
        aim(tile, pattern, first, total - first < BUNDLE_RAYS ? total - first : BUNDLE_RAYS);
        (render->world->physical ? studio_shade : whitted_shade)(tile->integrator, wave);
        Rgba *samples = direct ? &tile->pixels.light[first / LANES] : wave->light;
        FOR_EACH_BIT (packet, wavefront_packets(wave))
            samples[packet] = limited(render, wave, packet, &traits[packet]);
        if (render->keeps_highlights)
            add_samples(tile, &sum, pattern->count, traits);
        else if (!direct)
            add_samples(tile, &sum, pattern->count, NULL);
    }
    film_develop(&render->film, &tile->pixels, render->keeps_highlights);
}

static void refine(Tile *tile) {
    const Render *render = tile->integrator->render;
    int32_t places[TILE_AREA];
    uint8_t verdicts[TILE_AREA];
    uint32_t count = tile->pixels.count;
    memcpy(places, tile->pixels.places, sizeof places);
    memcpy(verdicts, tile->verdicts, sizeof verdicts);
    for (Verdict verdict = PIXEL_EDGE; verdict <= PIXEL_FROSTED; verdict++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            tile->pixels.places[kept] = places[i];
            kept += verdicts[i] == verdict;
        }
        tile->pixels.count = kept;
        draw_listed(tile, verdict == PIXEL_EDGE ? &render->edge_samples : &render->frosted_samples);
    }
}

static bool is_empty(const Render *render, uint32_t x, uint32_t y) {
    Ray corners =
        camera_line(&render->camera, to_floats((lane_numbers() & 1) * TILE_SIDE + (int32_t)x),
                    to_floats((lane_numbers() >> 1 & 1) * TILE_SIDE + (int32_t)y));
    return !render->view->shows_environment && !trace_may_hit(render->world, &corners) &&
           (!render->view->floor.used || occlusion_is_open(&render->occlusion, x, y));
}

void render_tile(Render *render, uint32_t x, uint32_t y, size_t worker) {
    Tile tile;
    tile.integrator = integrator_for(render, worker);
    if (!tile.integrator)
        return;
    film_tile_begin(&render->film, x, y, &tile.pixels);
    if (is_empty(render, x, y)) {
        film_clear(&render->film, &tile.pixels);
        return;
    }
    film_tile_list_all(&tile.pixels);
    draw_listed(&tile, &render->samples);
    if (render->edge_samples.count)
        refine(&tile);
}
