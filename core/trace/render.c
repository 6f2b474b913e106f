#include "trace/render.h"

#include "trace/kernel.h"
#include "trace/patterns.h"
#include "trace/tiling.h"

/* How far occluders count, as a share of the subject's size. */
static const double OCCLUSION_REACH = 0.25;

/* How much the key light changes over that size. */
static const double KEY_FALL_OFF = 0.6;

static Lamp lamp_for(const World *world, const Light *light) {
    /* A light so far off that floats can't square its distance is a sun. */
    Vec3 place = light->kind == LIGHT_POINT ? world_point(world, light->place) : light->place;
    bool near = light->kind == LIGHT_POINT && vec3_length(place) < 1e12;
    LightKind kind = light->kind == LIGHT_POINT && !near ? LIGHT_SUN : light->kind;
    return (Lamp){kind, float3(near ? place : vec3_unit(place)), light->diffuse, light->specular};
}

/* Larger pictures get more probes, but not in proportion: soft shadows have little detail. */
static bool lay_out_probes(Render *render) {
    const View *view = render->view;
    OcclusionCache *cache = &render->cache;
    cache->spacing = (uint32_t)ceil(sqrt(fmax(view->width, view->height) / 128));
    cache->columns = parts_of(view->width, cache->spacing);
    cache->rows = parts_of(view->height, cache->spacing);
    cache->stride = parts_of(cache->columns, TILE_SIDE) * TILE_SIDE + PROBE_BORDER;
    size_t field_size = (cache->rows + 2 * PROBE_BORDER_ROWS) * cache->stride + PROBE_BORDER;
    float *memory = job_calloc(render->job, PROBE_FIELDS * field_size, sizeof *memory);
    cache->patterns = job_alloc(render->job, PROBE_PATTERNS, sizeof(ProbePattern));
    if (!memory || !cache->patterns)
        return false;
    for (int field = 0; field < PROBE_FIELDS; field++)
        cache->fields[field] = memory + field * field_size;
    return true;
}

static bool measure_soft_shadows(Render *render, const Kernel *kernel) {
    const Studio *studio = &render->view->studio;
    const World *world = render->world;
    OcclusionCache *cache = &render->cache;
    if (!lay_out_probes(render))
        return false;
    cache->up = float3(studio->up);
    cache->floor = (float)((studio->floor - vec3_dot(world->origin, studio->up)) * world->scale);
    double size = studio->size * world->scale;
    Vec3 key = studio->lit ? vec3_unit(studio->lights[0].place) : studio->up;
    Vec3 gradient = vec3_scale(key, KEY_FALL_OFF / size);
    cache->key_gradient = float3(gradient);
    cache->key_at_origin = (float)(1 - vec3_dot(gradient, world_point(world, studio->center)));
    probe_patterns_fill(cache->patterns, key, size * OCCLUSION_REACH);
    render->job->progress.total += 3 * tile_count(cache->columns, cache->rows);
    Tiling fine = {cache->columns, 0, cache->rows, 1},
           coarse = {cache->columns, 0, cache->rows, 16};
    return for_each_tile(render, fine, kernel->measure_probes) &&
           for_each_tile(render, coarse, kernel->smooth_probes) &&
           for_each_tile(render, coarse, kernel->polish_probes);
}

static bool expose_film(Render *render, BandSink sink) {
    Film *film = &render->film;
    bool going = film_begin(render->job, render->view, film);
    while (going && film->rows) {
        Tiling band = {render->view->width, film->first_row, film->rows,
                       parts_of(16, render->view->samples)};
        going = for_each_tile(render, band, render->world->kernel->render_tile) &&
                film_advance(render->job, film, sink);
    }
    return going;
}

bool render_view(Job *job, const World *world, const View *view, BandSink sink) {
    Render render = {.job = job,
                     .world = world,
                     .view = view,
                     .camera = camera_for(job, world, view),
                     .lamps = job_alloc(job, view->light_count, sizeof(Lamp)),
                     .threads = job_calloc(job, job_workers(job), sizeof(ThreadState))};
    if (!render.lamps || !render.threads)
        return false;
    for (size_t i = 0; i < view->light_count; i++)
        render.lamps[i] = lamp_for(world, &view->lights[i]);
    sample_pattern_fill(&render.samples, view->samples);
    sample_pattern_fill(&render.edge_samples, view->edge_samples);
    job->progress.total = tile_count(view->width, view->height);
    return (!view->has_studio || measure_soft_shadows(&render, world->kernel)) &&
           expose_film(&render, sink);
}
