/* Samples the pixels of one tile, and averages their light for the film. */
#include "trace/kernel/tile.h"

#include "trace/kernel/camera.h"
#include "trace/kernel/film.h"
#include "trace/kernel/occlusion.h"
#include "trace/kernel/studio.h"
#include "trace/kernel/whitted.h"

/* Contrast is measured in the square roots of light, which is about how it looks. A pixel's sparse
 * sample stands if it is within the first of its neighbours', and its usual ones if they are within
 * the second of each other, or within one face's texture or glass the third. */
static const float SMOOTH_CONTRAST = 0.0045f, EDGE_CONTRAST = 0.1f, BUSY_CONTRAST = 0.22f;

/* From this many samples on, a pixel is dense. */
enum { DENSE_SAMPLES = 8 };

typedef struct {
    FilmTile pixels;
    Integrator *integrator;
    uint8_t next[TILE_AREA]; /* the pass that each listed pixel needs; PASS_SPARSE for none */
} Tile;

/* Of a sample's traits, a pixel takes the greatest. */
typedef struct {
    Lanes dimming; /* what brought its light down to 1; 0 if it covers nothing */
    Lanes lit;     /* 1 unless it shows only an unlit colour */
    Lanes needs;   /* a Pass, whatever the other samples say */
    Lanes plain;   /* 1 unless it lies in a texture or glass */
    Lanes form[2]; /* a number that jumps from one face to another, and minus that */
} SampleTraits;

/* The samples of one pixel so far. */
typedef struct {
    Quad sum, low, high, traits, form;
    uint32_t count, pixel;
} PixelSum;

/* Which usual sample a pixel takes is a Latin square of 4 x 4, so a wire that those samples would
 * see shows somewhere in each such block. */
INLINE Point2 sparse_offset(const PixelPattern *usual, Ints x, Ints y) {
    Ints sample = (x ^ 0x78 >> 2 * (y & 3)) & 3;
    return (Point2){permute(load(usual->x), sample), permute(load(usual->y), sample)};
}

/* The samples of all listed pixels are numbered in a row. This aims `count` of them from `first`.
 */
static void aim(const Tile *tile, Pass pass, uint32_t first, uint32_t count) {
    const Render *render = tile->integrator->render;
    const PixelPattern *pattern = &render->patterns[pass], *usual = &render->patterns[PASS_USUAL];
    Wavefront *wave = &tile->integrator->first;
    /* Of a pixel's width, for each sample. The course's lone sample reads maps unfiltered. */
    float share = usual->count > 1 || render->world->physical ? 1 / sqrtf((float)usual->count) : 0;
    Path path = {
        vec_of(ONE), splat(render->camera.pixel_size * share), splat(MAX_SPAWNED_RAYS), {0}};
    wave->dense = render->world->physical && pattern->count >= DENSE_SAMPLES;
    for (uint32_t done = 0; done < count; done += LANES) {
        uint32_t pixel = (first + done) / pattern->count, sample = (first + done) % pattern->count;
        Ints later = truncated((to_floats(lane_numbers()) + ((float)sample + 0.5f)) *
                               (1 / (float)pattern->count));
        Ints place = (Ints)permute(load(tile->pixels.places + pixel), later);
        Ints x = (place & (TILE_SIDE - 1)) + (int32_t)tile->pixels.x,
             y = place / TILE_SIDE + (int32_t)tile->pixels.y;
        Point2 offset = pass == PASS_SPARSE
                            ? sparse_offset(usual, x, y)
                            : (Point2){load(pattern->x + sample), load(pattern->y + sample)};
        Ray *ray = &wave->rays[done / LANES];
        *ray = camera_ray(&render->camera, to_floats(x) + offset.x, to_floats(y) + offset.y,
                          lanes_below((int32_t)(count - done)));
        if (render->draws_by_chance || wave->dense)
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

INLINE SampleTraits traits_of(const Render *render, const Wavefront *wave, size_t packet, Rgb rgb,
                              Lanes dimming) {
    const Surface *surface = &wave->surfaces[packet];
    SampleTraits traits = {.dimming = pick(positive(wave->light[packet].alpha), dimming, ZERO),
                           .lit = pick(surface->unlit | ~positive(vec_greatest(rgb)), ZERO, ONE)};
    if (render->view->adaptive) {
        Mask busy = surface->textured | positive(surface->bsdf.pbr.transmission);
        Lanes form =
            dot(surface->si.shading_normal, vec_xyz(1, 2, 3)) + to_floats(surface->si.material);
        traits.needs = pick(wave->frosted[packet], splat(PASS_FROSTED),
                            pick(wave->visibilities[packet].sunken, splat(PASS_EDGE), ZERO));
        traits.plain = pick(surface->hit & busy, ZERO, ONE);
        traits.form[0] = pick(surface->hit, form, ZERO);
        traits.form[1] = -traits.form[0];
    }
    return traits;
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
        *traits = traits_of(render, wave, packet, rgb, dimming);
    }
    rgb = vec_min(rgb, vec_of(ONE));
    return (Rgba){rgb, max(light.alpha, vec_greatest(rgb))};
}

INLINE PixelSum sum_for(uint32_t pixel) {
    return (PixelSum){.low = quad_all(1), .form = quad_all(-INFINITY), .pixel = pixel};
}

/* sqrt(high) - sqrt(low) > contrast, without the roots. */
INLINE bool is_uneven(Quad low, Quad high, float contrast) {
    Quad gap = high - low;
    Quad excess = gap * gap - 2 * contrast * contrast * (high + low);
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
        bool busy = sum->traits[3] == 0 && sum->form[0] + sum->form[1] < 0.5f;
        bool uneven = is_uneven(sum->low, sum->high, busy ? BUSY_CONTRAST : EDGE_CONTRAST);
        Pass edge = busy ? PASS_BUSY_EDGE : PASS_EDGE, needs = (Pass)sum->traits[2];
        tile->next[sum->pixel] = (uint8_t)(needs ? needs : uneven ? edge : PASS_SPARSE);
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
            sum.traits =
                quad_max(sum.traits, (Quad){at[0], at[LANES], at[2 * LANES], at[3 * LANES]});
            sum.form = quad_max(sum.form, (Quad){at[4 * LANES], at[5 * LANES]});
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

static void draw_listed(Tile *tile, Pass pass) {
    Render *render = tile->integrator->render;
    const PixelPattern *pattern = &render->patterns[pass];
    Wavefront *wave = &tile->integrator->first;
    uint32_t total = tile->pixels.count * pattern->count;
    bool direct = pattern->count == 1 && !render->keeps_highlights;
    PixelSum sum = sum_for(0);
    SampleTraits traits[PACKETS];
    for (uint32_t first = 0; first < total; first += BUNDLE_RAYS) {
        aim(tile, pass, first, total - first < BUNDLE_RAYS ? total - first : BUNDLE_RAYS);
        (render->world->physical ? studio_shade : whitted_shade)(tile->integrator, wave);
        Rgba *samples = direct ? &tile->pixels.light[first / LANES] : wave->light;
        FOR_EACH_BIT (packet, wavefront_packets(wave))
            samples[packet] = limited(render, wave, packet, &traits[packet]);
        if (render->keeps_highlights)
            add_samples(tile, &sum, pattern->count, traits);
        else if (!direct)
            add_samples(tile, &sum, pattern->count, NULL);
    }
}

/* Marks the square of pixels that reaches `margin` past the 2 x 2 at (x, y). Rows are bits. */
INLINE void mark_around(uint32_t rows[TILE_SIDE], int x, int y, int margin) {
    uint32_t columns = ((4U << 2 * margin) - 1) << x >> margin;
    for (int row = y > margin ? y - margin : 0; row < y + 2 + margin && row < TILE_SIDE; row++)
        rows[row] |= columns;
}

/* Asks for the usual samples in those listed pixels that differ from a neighbour. A strong
 * difference may be a wire, which then lies hidden in the next three pixels too. */
static void judge_sparse_samples(Tile *tile) {
    const FilmTile *pixels = &tile->pixels;
    Quad light[TILE_AREA];
    uint32_t marked[TILE_SIDE] = {0};
    for (uint32_t i = 0; i < pixels->count; i++) {
        const float *at = (const float *)&pixels->light[i / LANES] + i % LANES;
        /* Alpha shows as it is, not by its root. A pixel that needs more stands out. */
        float alpha = at[3 * LANES] + (tile->next[i] == PASS_SPARSE ? 1 : 4);
        light[pixels->places[i]] = (Quad){at[0], at[LANES], at[2 * LANES], alpha};
    }
    for (int y = 0; y < (int)pixels->height; y++) {
        int below = y + 1 < (int)pixels->height ? TILE_SIDE : 0;
        for (int x = 0; x < (int)pixels->width; x++) {
            int right = x + 1 < (int)pixels->width;
            const Quad *at = &light[y * TILE_SIDE + x];
            Quad low = quad_min(quad_min(at[0], at[right]), quad_min(at[below], at[below + right]));
            Quad high =
                quad_max(quad_max(at[0], at[right]), quad_max(at[below], at[below + right]));
            if (is_uneven(low, high, SMOOTH_CONTRAST))
                mark_around(marked, x, y, is_uneven(low, high, EDGE_CONTRAST) ? 2 : 0);
        }
    }
    for (uint32_t i = 0; i < pixels->count; i++)
        if (tile->next[i] == PASS_SPARSE &&
            marked[pixels->places[i] / TILE_SIDE] >> pixels->places[i] % TILE_SIDE & 1)
            tile->next[i] = PASS_USUAL;
}

/* Each pass draws the pixels that need it anew. */
static void draw_adaptively(Tile *tile) {
    const Render *render = tile->integrator->render;
    uint8_t needs[TILE_AREA];
    int32_t places[TILE_AREA];
    uint32_t count = tile->pixels.count;
    memcpy(places, tile->pixels.places, sizeof places);
    memset(needs, PASS_SPARSE, sizeof needs);
    for (Pass pass = PASS_SPARSE; pass < PASSES; pass++) {
        tile->pixels.count = 0;
        for (uint32_t i = 0; i < count; i++) {
            tile->pixels.places[tile->pixels.count] = places[i];
            tile->pixels.count += needs[places[i]] == pass;
        }
        draw_listed(tile, pass);
        if (pass == PASS_SPARSE)
            judge_sparse_samples(tile);
        film_develop(&render->film, &tile->pixels, true);
        for (uint32_t i = 0; pass <= PASS_USUAL && i < tile->pixels.count; i++)
            needs[tile->pixels.places[i]] = tile->next[i];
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
    if (render->view->adaptive) {
        draw_adaptively(&tile);
    } else {
        draw_listed(&tile, PASS_USUAL);
        film_develop(&render->film, &tile.pixels, render->keeps_highlights);
    }
}
