#include "trace/kernel/photo_samples.h"

#include "trace/kernel/camera.h"
#include "trace/kernel/film.h"
#include "trace/kernel/path_tracer.h"

_Static_assert(LANES % SAMPLE_GROUP == 0, "a group lies within one packet");

/* The rays through one point of the picture meet again at the focus. */
INLINE Ray lens_ray(const Photo *photo, Lanes x, Lanes y, Ints key, Mask lanes) {
    const ProjectiveCamera *camera = &photo->render->camera;
    if (photo->lens.slope == 0)
        return camera_ray(camera, x, y, lanes);
    Ray line = camera_line(camera, x, y);
    Vec disc = sample_cosine(sample_2d(key, DIMENSION_LENS));
    Vec off =
        vec_along(vec_scale(vec_splat(&camera->right), disc.x), vec_splat(&camera->down), disc.y);
    return (Ray){vec_along(line.origin, off, splat(photo->lens.radius)),
                 unit(vec_along(line.direction, off, splat(-photo->lens.slope))),
                 pick(lanes, ENDLESS, NO_RAY)};
}

/* Each listed pixel has `room` samples in a row, of which the first `batch` are taken. */
static void aim(PathTracer *tracer, const PhotoTile *tile, uint32_t batch, uint32_t room) {
    const Render *render = tracer->render;
    const View *view = render->view;
    PathQueue *queue = &tracer->queues[0];
    /* Of a pixel's width. The samples themselves do the rest of the filtering. */
    float share = view->photo.samples && view->photo.samples < 16
                      ? 1 / sqrtf((float)view->photo.samples)
                      : 0.25f;
    int32_t flags = PATH_UNBENT | PATH_UNCOVERED | (view->photo.denoised ? PATH_GUIDING : 0);
    PhotoPath path = {.weight = vec_of(ONE),
                      .pdf = splat(1e30f),
                      .width = splat(render->camera.pixel_size * share),
                      .state = splat_int((int32_t)view->depth | flags)};
    int32_t places[TILE_AREA + LANES] = {0};
    for (uint32_t i = 0; i < tile->count; i++)
        places[i] = tile->listed[i];
    tracer->spread = render->camera.pixel_growth * share;
    queue->count = tile->count * room;
    for (uint32_t first = 0; first < queue->count; first += LANES) {
        Ints number = lane_numbers() + (int32_t)(first % room);
        Ints later = truncated((to_floats(number) + 0.5f) / (float)room);
        Ints place = (Ints)permute(load(places + first / room), later);
        Ints x = (place & (TILE_SIDE - 1)) + (int32_t)tile->x,
             y = place / TILE_SIDE + (int32_t)tile->y;
        number -= later * (int32_t)room;
        path.key = sample_key(x, y, number + (int32_t)tile->samples);
        path.sample = lane_numbers() + (int32_t)first;
        Point2 u = sample_2d(path.key, DIMENSION_PIXEL);
        Ray ray = lens_ray(tracer->photo, to_floats(x) + u.x, to_floats(y) + u.y, path.key,
                           less_int(number, splat_int((int32_t)batch)));
        queue->rays[first / LANES] = ray;
        queue->paths[first / LANES] = path;
        tracer->gazes[first / LANES] = ray.direction;
    }
}

/* Leaves the sum of each group, or its greatest, in all its lanes. A sample that isn't a number, or
 * is past all reason, counts as 0. */
INLINE void sum_groups(Samples *samples) {
    for (int aov = 0; aov < AOV_COUNT; aov++) {
        Lanes value = pick(less(absolute(samples->of[aov]), splat(1e15f)), samples->of[aov], ZERO);
#pragma GCC unroll 2
        for (int32_t apart = 1; apart < SAMPLE_GROUP; apart *= 2) {
            Lanes other = permute(value, lane_numbers() ^ apart);
            value = aov < AOV_SUMMED ? value + other : max(value, other);
        }
        samples->of[aov] = value;
    }
}

INLINE void add_group(const Samples *groups, size_t lane, PixelSums *pixel) {
#pragma GCC unroll 20
    for (int aov = 0; aov < AOV_COUNT; aov++) {
        float value = groups->of[aov][lane], *sum = &pixel->of[aov];
        *sum = aov < AOV_SUMMED ? *sum + value : *sum > value ? *sum : value;
        if (aov < AOV_NOISY + 4)
            pixel->squares[aov] += value * value;
        if (aov >= AOV_GUIDES && aov < AOV_SUMMED)
            pixel->guide_squares += value * value;
    }
}

static void add_samples(PathTracer *tracer, PhotoTile *tile, uint32_t batch, uint32_t room) {
    for (uint32_t i = 0, sample = 0; i < tile->count; i++) {
        PixelSums *pixel = &tile->pixels[tile->listed[i]];
        for (uint32_t end = sample + room; sample < end; sample += SAMPLE_GROUP) {
            if (sample % LANES == 0)
                sum_groups(&tracer->samples[sample / LANES]);
            add_group(&tracer->samples[sample / LANES], sample % LANES, pixel);
        }
        pixel->count += batch;
    }
    tile->samples += batch;
}

/* Whether its rays can meet nothing but the backdrop. */
static bool is_empty(const Photo *photo, const PhotoTile *tile) {
    const Render *render = photo->render;
    Ray corners =
        camera_line(&render->camera, to_floats((lane_numbers() & 1) * TILE_SIDE + (int32_t)tile->x),
                    to_floats((lane_numbers() >> 1 & 1) * TILE_SIDE + (int32_t)tile->y));
    return render->view->has_backdrop && !render->view->floor.used && photo->lens.slope == 0 &&
           !trace_may_hit(render->world, &corners);
}

bool photo_sample(const Photo *photo, PhotoTile *tile, uint32_t batch, size_t worker) {
    Job *job = photo->render->job;
    if (tile->samples == 0 && is_empty(photo, tile)) {
        tile->samples = photo->most_samples;
        for (uint32_t i = 0; i < tile->count; i++)
            tile->pixels[tile->listed[i]].count = tile->samples;
        return true;
    }
    if (!photo->tracers[worker])
        photo->tracers[worker] = job_calloc(job, 1, sizeof(PathTracer));
    PathTracer *tracer = photo->tracers[worker];
    if (!tracer)
        return false;
    uint32_t room = parts_of(batch, SAMPLE_GROUP) * SAMPLE_GROUP;
    tracer->photo = photo;
    tracer->render = photo->render;
    tracer->rays_traced = 0;
    aim(tracer, tile, batch, room);
    trace_paths(tracer);
    add_samples(tracer, tile, batch, room);
    job->progress.rays += tracer->rays_traced;
    return job_continues(job);
}

/* A highlight on something clear covers as much of the backdrop as it needs to show. */
void photo_develop(const Photo *photo, uint32_t x, uint32_t y) {
    const Render *render = photo->render;
    size_t stride = photo->window.stride;
    Plane signal = signal_after(render->view->photo.denoised ? DENOISE_PASSES : 0);
    FilmTile tile;
    film_tile_begin(&render->film, x, y, &tile);
    for (uint32_t row = 0; row < tile.height; row++) {
        for (uint32_t column = 0; column < tile.width; column++, tile.count++) {
            const float *at = window_row(&photo->window, y + row) + x + column;
            float *light = (float *)&tile.light[tile.count / LANES] + tile.count % LANES;
            for (size_t i = 0; i < 4; i++)
                light[i * LANES] = at[(signal + i) * stride] * at[(PLANE_MODULATION + i) * stride] +
                                   at[(PLANE_CLEAN + i) * stride];
            tile.places[tile.count] = (int32_t)(row * TILE_SIDE + column);
            tile.lit[tile.count] = at[PLANE_LIT * stride];
            tile.dimming[tile.count] = 1;
        }
    }
    for (uint32_t i = 0; i < parts_of(tile.count, LANES); i++) {
        Rgba *light = &tile.light[i];
        light->rgb = vec_scale(vec_max(light->rgb, vec_of(ZERO)), splat(render->view->exposure));
        light->alpha = saturate(max(light->alpha, vec_greatest(light->rgb)));
    }
    film_develop(&render->film, &tile, true);
}
