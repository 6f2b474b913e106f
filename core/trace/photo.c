#include "trace/photo.h"

#include "trace/emitters.h"
#include "trace/kernel.h"
#include "trace/photo_tile.h"

enum {
    /* So many pixels are finished at a time, or else two aprons' worth of rows. */
    PIXELS_A_STEP = 1 << 18,
    PIXELS_A_TASK = 1 << 11, /* of the denoiser */
};

/* A smaller sun would have no disc to speak of. In radians. */
static const float LEAST_SUN_RADIUS = 0.004f;

/* The caustics of light that is brighter, on the whole, would be all grain. */
static const double MOST_FOCUSED_RADIANCE = 20;

/* How far things may be that shade the floor, as a share of the subject's size. */
static const double FLOOR_REACH = 0.6;

typedef struct {
    Photo photo;
    uint32_t apron, step; /* in rows */
    uint32_t traced;      /* the rows above this are in the window, or done */

    PhotoTile *tiles;
    uint32_t *unfinished; /* their numbers */

    uint32_t first; /* of the rows that are being denoised or developed */
    uint32_t pass;
} Exposure;

static uint32_t lesser(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static Lens lens_for(const Render *render) {
    const View *view = render->view;
    Focus focus = view->photo.focus;
    if (focus.aperture == 0)
        return (Lens){0};
    Vec3 start = vec3_from_floats(render->camera.start.at);
    double passed = vec3_dot(vec3_sub(start, world_point(render->world, view->frustum.eye)),
                             view->frustum.forward);
    double depth = fmin(focus.distance * render->world->scale - passed, 1e9);
    double slope = focus.aperture / 2 / focus.distance;
    return (Lens){(float)(slope * depth), (float)slope, (float)depth};
}

static void choose_focus(const View *view, LightTable *table) {
    double sum = 0;
    for (size_t i = 0; table->points && i < LIGHT_TABLE_SIZE; i++)
        sum += color_luminance(table->points[i].radiance);
    table->focused = sum / LIGHT_TABLE_SIZE * view->exposure <= MOST_FOCUSED_RADIANCE;
}

static bool set_up_lights(Photo *photo) {
    Render *render = photo->render;
    const World *world = render->world;
    const View *view = render->view;
    photo->has_sun = render->lights.count > world->scene->lights.count;
    if (photo->has_sun)
        render->lights.items[render->lights.count - 1].radius =
            tanf(fmaxf(world->environment->sun_radius, LEAST_SUN_RADIUS));
    photo->floor_reach = (float)(FLOOR_REACH * view->floor.size * world->scale);
    if (!light_table_of_environment(render->job, world, &view->lighting, &photo->environment) ||
        !light_table_of_emitters(render, &photo->emitters))
        return false;
    choose_focus(view, &photo->environment);
    choose_focus(view, &photo->emitters);
    return !view->floor.used ||
           light_table_of_floor(render->job, world, view, &photo->floor, &photo->floor_irradiance);
}

static bool set_up(Exposure *exposure) {
    Photo *photo = &exposure->photo;
    Job *job = photo->render->job;
    const View *view = photo->render->view;
    uint32_t columns = parts_of(view->width, TILE_SIDE);
    uint32_t rows = parts_of(view->height, TILE_SIDE) * TILE_SIDE;
    photo->lens = lens_for(photo->render);
    photo->most_samples = photo_most_samples(&view->photo);
    exposure->apron = view->photo.denoised ? DENOISE_APRON : 0;
    exposure->step = parts_of(PIXELS_A_STEP / TILE_AREA, columns) * TILE_SIDE;
    exposure->step = exposure->step > 2 * exposure->apron ? exposure->step : 2 * exposure->apron;

    /* An odd number of cache lines, so that the planes of one pixel fall in different sets. */
    PhotoWindow *window = &photo->window;
    window->stride = (size_t)(columns | 1) * TILE_SIDE;
    window->rows = lesser(exposure->step + 2 * exposure->apron, rows);
    window->floats =
        job_calloc(job, (size_t)window->rows * PLANE_COUNT * window->stride + 2 * DENOISE_APRON,
                   sizeof(float));

    size_t tiles = tile_count(view->width, lesser(exposure->step, rows));
    exposure->tiles = job_alloc(job, tiles, sizeof *exposure->tiles);
    exposure->unfinished = job_alloc(job, tiles, sizeof *exposure->unfinished);
    photo->tracers = job_calloc(job, job_workers(job), sizeof(PathTracer *));
    return window->floats && exposure->tiles && exposure->unfinished && photo->tracers &&
           set_up_lights(photo);
}

static void clean_up(Exposure *exposure) {
    Photo *photo = &exposure->photo;
    Job *job = photo->render->job;
    for (size_t i = 0; i < job_workers(job); i++)
        job_free(job, photo->tracers[i]);
    const void *blocks[] = {photo->tracers,       photo->window.floats,   exposure->tiles,
                            exposure->unfinished, photo->emitters.points, photo->environment.points,
                            photo->floor.points};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        job_free(job, blocks[i]);
}

/* A sample of a tile is a step of the progress, and a finished tile has had them all. */
static void sample_tile(void *context, size_t index, size_t worker) {
    Exposure *exposure = context;
    const Photo *photo = &exposure->photo;
    Render *render = photo->render;
    PhotoTile *tile = &exposure->tiles[exposure->unfinished[index]];
    uint32_t before = tile->samples;
    if (!render->world->kernel->photo_sample(photo, tile, photo_tile_batch(photo, tile), worker))
        return;
    photo_tile_review(photo, tile);
    if (!tile->count)
        photo_tile_resolve(photo, tile);
    render->job->progress.done += (tile->count ? tile->samples : photo->most_samples) - before;
}

static void begin_tile(void *context, size_t index, size_t worker) {
    Exposure *exposure = context;
    const View *view = exposure->photo.render->view;
    uint32_t columns = parts_of(view->width, TILE_SIDE);
    exposure->unfinished[index] = (uint32_t)index;
    photo_tile_begin(view, (uint32_t)(index % columns) * TILE_SIDE,
                     exposure->traced + (uint32_t)(index / columns) * TILE_SIDE,
                     &exposure->tiles[index]);
    sample_tile(context, index, worker);
}

/* In rounds, so that a task is short however many samples there are. */
static bool trace_rows(Exposure *exposure, uint32_t rows) {
    Render *render = exposure->photo.render;
    size_t count = tile_count(render->view->width, rows);
    for (Task *task = begin_tile; count; task = sample_tile) {
        if (!job_parallel(render->job, count, task, exposure))
            return false;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (exposure->tiles[exposure->unfinished[i]].count)
                exposure->unfinished[kept++] = exposure->unfinished[i];
        count = kept;
    }
    exposure->traced += rows;
    return true;
}

static void denoise_rows(void *context, size_t begin, size_t end) {
    const Exposure *exposure = context;
    for (size_t i = begin; i < end; i++)
        exposure->photo.render->world->kernel->photo_denoise(&exposure->photo, exposure->pass,
                                                             exposure->first + (uint32_t)i);
}

/* Each pass also does the rows that the later ones read. */
static bool denoise(Exposure *exposure, uint32_t first, uint32_t end) {
    Render *render = exposure->photo.render;
    for (exposure->pass = 0; exposure->pass < DENOISE_PASSES; exposure->pass++) {
        uint32_t apron =
            exposure->pass + 1 < DENOISE_PASSES ? DENOISE_APRON + 1 - (2U << exposure->pass) : 0;
        exposure->first = first - lesser(first, apron);
        uint32_t rows = lesser(end + apron, render->view->height) - exposure->first;
        if (!job_parallel_ranges(render->job, rows, parts_of(PIXELS_A_TASK, render->view->width),
                                 denoise_rows, exposure))
            return false;
    }
    return true;
}

static void develop_tiles(void *context, size_t begin, size_t end) {
    const Exposure *exposure = context;
    const Render *render = exposure->photo.render;
    size_t columns = parts_of(render->view->width, TILE_SIDE);
    for (size_t i = begin; i < end; i++)
        render->world->kernel->photo_develop(&exposure->photo, (uint32_t)(i % columns) * TILE_SIDE,
                                             exposure->first + (uint32_t)(i / columns) * TILE_SIDE);
}

static bool finish_rows(Exposure *exposure, uint32_t first, uint32_t end) {
    Render *render = exposure->photo.render;
    const View *view = render->view;
    uint32_t needed = lesser(end + exposure->apron, view->height);
    while (exposure->traced < needed)
        if (!trace_rows(exposure, lesser(needed - exposure->traced, exposure->step)))
            return false;
    if (view->photo.denoised && !denoise(exposure, first, end))
        return false;
    exposure->first = first;
    return job_parallel_ranges(render->job, tile_count(view->width, end - first), 32, develop_tiles,
                               exposure);
}

bool photo_expose(Render *render, BandSink sink) {
    Exposure exposure = {.photo.render = render};
    const View *view = render->view;
    Film *film = &render->film;
    bool going = set_up(&exposure) && film_begin(render->job, view, film);
    render->job->progress.total +=
        tile_count(view->width, view->height) * exposure.photo.most_samples;
    while (going && film->rows) {
        uint32_t end = film->first_row + film->rows;
        for (uint32_t first = film->first_row; going && first < end; first += exposure.step)
            going = finish_rows(&exposure, first, lesser(first + exposure.step, end));
        going = going && film_advance(render->job, film, sink);
    }
    if (going)
        clean_up(&exposure);
    return going;
}
