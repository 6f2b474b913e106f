#include "trace/kernel/pixel_samples.h"

#include "trace/kernel/camera.h"
#include "trace/kernel/studio.h"
#include "trace/kernel/whitted.h"

/* From this many samples on, a pixel is dense. */
enum { DENSE_SAMPLES = 8 };

/* Adaptive sampling takes a pixel's first four samples in an order that is a Latin square of 4 x 4.
 * So a wire that those would see shows in the first sample of some pixel in each such block. */
INLINE Point2 adaptive_offset(const PixelPattern *pattern, Ints x, Ints y, Ints number) {
    Ints order = (x ^ 0x78 >> 2 * (y & 3)) & 3;
    Ints index =
        pick_int(less_int(number, splat_int(4)), number ^ order, number & (EDGE_SAMPLES - 1));
    return (Point2){(Lanes)gather((const uint32_t *)pattern->x, index),
                    (Lanes)gather((const uint32_t *)pattern->y, index)};
}

/* Which samples are being taken: those of all listed pixels, numbered in a row. */
typedef struct {
    uint32_t first, each; /* of one pixel */
    uint32_t done, total;
} Sampling;

/* Aims the next bundle of them, and shades it. */
static void trace_bundle(const Tile *tile, const Sampling *sampling) {
    const Render *render = tile->integrator->render;
    const PixelPattern *pattern = &render->pattern;
    const View *view = render->view;
    Wavefront *wave = &tile->integrator->first;
    bool physical = render->world->physical;
    /* Of a pixel's width, for each sample. The course's lone sample reads maps unfiltered. */
    float share = view->samples > 1 || physical ? 1 / sqrtf((float)view->samples) : 0;
    Path path = {
        vec_of(ONE), splat(render->camera.pixel_size * share), splat(MAX_SPAWNED_RAYS), {0}};
    uint32_t left = sampling->total - sampling->done, each = sampling->each;
    wave->ray_count = left < BUNDLE_RAYS ? left : BUNDLE_RAYS;
    wave->dense = physical && (view->adaptive || view->samples >= DENSE_SAMPLES);
    for (uint32_t at = 0; at < wave->ray_count; at += LANES) {
        uint32_t pixel = (sampling->done + at) / each, sample = (sampling->done + at) % each;
        Ints later =
            truncated((to_floats(lane_numbers()) + ((float)sample + 0.5f)) * (1 / (float)each));
        Ints number = lane_numbers() + (int32_t)(sampling->first + sample) - later * (int32_t)each;
        Ints place = (Ints)permute(load(tile->pixels.places + pixel), later);
        Ints x = (place & (TILE_SIDE - 1)) + (int32_t)tile->pixels.x;
        Ints y = place / TILE_SIDE + (int32_t)tile->pixels.y;
        Point2 offset = view->adaptive
                            ? adaptive_offset(pattern, x, y, number)
                            : (Point2){load(pattern->x + sample), load(pattern->y + sample)};
        Ray *ray = &wave->rays[at / LANES];
        *ray = camera_ray(&render->camera, to_floats(x) + offset.x, to_floats(y) + offset.y,
                          lanes_below((int32_t)(wave->ray_count - at)));
        if (render->draws_by_chance)
            path.key = sample_key(x, y, number);
        wave->paths[at / LANES] = path;
        if (physical)
            wave->physical[at / LANES] = (PhysicalPath){.gaze = ray->direction};
    }
    wave->depth_left = view->depth;
    wave->spread = render->camera.pixel_growth * share;
    wave->unbent = true;
    wave->uncovered = view->has_backdrop;
    (physical ? studio_shade : whitted_shade)(tile->integrator, wave);
}

INLINE Rgb exposed(const Render *render, const Wavefront *wave, size_t packet) {
    return vec_scale(vec_max(wave->light[packet].rgb, vec_of(ZERO)),
                     pick(wave->surfaces[packet].unlit, ONE, splat(render->view->exposure)));
}

/* No sample is brighter than 1, so that a highlight's edge is as smooth as any other. A highlight
 * on something clear covers as much of the backdrop as it needs to show. */
INLINE Rgba clipped(Rgb rgb, Lanes alpha) {
    rgb = vec_min(rgb, vec_of(ONE));
    return (Rgba){rgb, max(alpha, vec_greatest(rgb))};
}

INLINE Quad lane_of(const void *packet, size_t lane) {
    const float *at = (const float *)packet + lane;
    return (Quad){at[0], at[LANES], at[2 * LANES], at[3 * LANES]};
}

INLINE void set_light(FilmTile *pixels, uint32_t pixel, Quad light) {
    float *at = (float *)&pixels->light[pixel / LANES] + pixel % LANES;
    for (int channel = 0; channel < 4; channel++)
        at[channel * LANES] = light[channel];
}

void tile_sample_plainly(Tile *tile) {
    const Render *render = tile->integrator->render;
    Wavefront *wave = &tile->integrator->first;
    uint32_t each = render->view->samples, pixel = 0, count = 0;
    Quad sum = {0};
    for (Sampling at = {0, each, 0, tile->pixels.count * each}; at.done < at.total;
         at.done += BUNDLE_RAYS) {
        trace_bundle(tile, &at);
        Rgba *samples = each == 1 ? &tile->pixels.light[at.done / LANES] : wave->light;
        FOR_EACH_BIT (packet, wavefront_packets(wave))
            samples[packet] = clipped(exposed(render, wave, packet), wave->light[packet].alpha);
        for (uint32_t i = 0, end = each > 1 ? wave->ray_count : 0; i < end; i++) {
            sum += lane_of(&samples[i / LANES], i % LANES);
            if (++count == each) {
                set_light(&tile->pixels, pixel++, sum / (float)each);
                sum = quad_all(0);
                count = 0;
            }
        }
    }
}

/* Bright light is dimmed as a whole, not clipped, and a pixel whose samples were all dimmed gets
 * that back. */
INLINE Rgba dimmed(const Render *render, const Wavefront *wave, size_t packet,
                   Lanes traits[TRAITS]) {
    const Surface *surface = &wave->surfaces[packet];
    Rgb rgb = exposed(render, wave, packet);
    Lanes dimming = pick(surface->unlit, ONE, 1 / clamp(vec_greatest(rgb), 1, 1e6f));
    traits[TRAIT_DIMMING] = pick(positive(wave->light[packet].alpha), dimming, ZERO);
    traits[TRAIT_LIT] = pick(surface->unlit | ~positive(vec_greatest(rgb)), ZERO, ONE);
    if (render->view->adaptive) {
        Mask busy = surface->textured | positive(surface->bsdf.pbr.transmission);
        Lanes form =
            dot(surface->si.shading_normal, vec_xyz(1, 2, 3)) + 9 * to_floats(surface->si.material);
        traits[TRAIT_NEEDS] =
            pick(wave->frosted[packet], splat(FROSTED_SAMPLES),
                 pick(wave->visibilities[packet].sunken, splat(EDGE_SAMPLES), ZERO));
        traits[TRAIT_PLAIN] = pick(surface->hit & busy, ZERO, ONE);
        traits[TRAIT_FORM] = pick(surface->hit, form, ZERO);
        traits[TRAIT_MINUS_FORM] = -traits[TRAIT_FORM];
    }
    return clipped(vec_scale(rgb, dimming), wave->light[packet].alpha);
}

INLINE void add_sample(PixelSum *sum, bool is_first, Quad light, Quad traits, Quad more_traits) {
    *sum =
        is_first
            ? (PixelSum){light, light, light, {traits, more_traits}}
            : (PixelSum){sum->sum + light,
                         quad_min(sum->low, light),
                         quad_max(sum->high, light),
                         {quad_max(sum->traits[0], traits), quad_max(sum->traits[1], more_traits)}};
}

void tile_add_samples(Tile *tile, uint32_t first, uint32_t end) {
    const Render *render = tile->integrator->render;
    const Wavefront *wave = &tile->integrator->first;
    const int32_t *place = tile->pixels.places;
    Lanes traits[8] = {0};
    uint32_t number = first;
    for (Sampling at = {first, end - first, 0, tile->pixels.count * (end - first)};
         at.done < at.total; at.done += BUNDLE_RAYS) {
        trace_bundle(tile, &at);
        FOR_EACH_BIT (packet, wavefront_packets(wave)) {
            Rgba light = dimmed(render, wave, packet, traits);
            for (size_t lane = 0; lane < LANES && packet * LANES + lane < wave->ray_count; lane++) {
                add_sample(&tile->sums[*place], number == 0, lane_of(&light, lane),
                           lane_of(traits, lane), lane_of(traits + 4, lane));
                if (++number == end) {
                    tile->counts[*place++] = (uint16_t)end;
                    number = first;
                }
            }
        }
    }
}

void tile_take_means(Tile *tile) {
    FilmTile *pixels = &tile->pixels;
    for (uint32_t i = 0; i < pixels->count; i++) {
        const PixelSum *sum = &tile->sums[pixels->places[i]];
        set_light(pixels, i, sum->sum / (float)tile->counts[pixels->places[i]]);
        pixels->dimming[i] = trait_of(sum, TRAIT_DIMMING);
        pixels->lit[i] = trait_of(sum, TRAIT_LIT);
    }
}
