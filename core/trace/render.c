#include "trace/render.h"

#include "trace/kernel.h"
#include "trace/tiling.h"

_Static_assert((int)MAX_SAMPLES <= MAX_PATTERN_SAMPLES, "a pattern must hold them");

static bool set_up(Render *render) {
    const World *world = render->world;
    const View *view = render->view;
    render->camera = camera_for(render->job, world, view);
    for (int row = 0; row < 3; row++)
        render->to_environment[row] = float3(view->lighting.to_environment[row]);
    render->up = float3(view->floor.up);
    render->floor =
        (float)((view->floor.height - vec3_dot(world->origin, view->floor.up)) * world->scale);
    if (view->adaptive)
        pixel_pattern_fill_progressive(&render->pattern);
    else
        pixel_pattern_fill(&render->pattern, view->samples);
    render->keeps_highlights = world->physical || view->tone_mapped;
    render->draws_by_chance = world->physical;
    for (size_t i = 0; i < world->scene->lights.count; i++)
        render->draws_by_chance |= world->scene->lights.items[i].radius > 0;
    render->threads = job_calloc(render->job, job_workers(render->job), sizeof(ThreadState));
    return render->threads && lights_place(render->job, world, view, true, &render->lights);
}

static bool expose_film(Render *render, BandSink sink) {
    Film *film = &render->film;
    render->job->progress.total += tile_count(render->view->width, render->view->height);
    bool going = (!render->world->physical || occlusion_measure(render)) &&
                 film_begin(render->job, render->view, film);
    while (going && film->rows) {
        Tiling band = {render->view->width, film->first_row, film->rows,
                       parts_of(16, render->view->samples)};
        going = for_each_tile(render, band, render->world->kernel->render_tile) &&
                film_advance(render->job, film, sink);
    }
    return going;
}

/* So that many views take no more memory than one. */
static void clean_up(Render *render) {
    Job *job = render->job;
    for (size_t i = 0; i < job_workers(job); i++)
        render->world->kernel->integrator_free(job, render->threads[i].integrator);
    job_free(job, render->threads);
    job_free(job, render->lights.items);
    job_free(job, render->occlusion.fields[0]);
    job_free(job, render->occlusion.patterns);
}

bool render_view(Job *job, const World *world, const View *view, BandSink sink) {
    Render render = {.job = job, .world = world, .view = view};
    if (!set_up(&render) || !(view->photo.used ? photo_expose : expose_film)(&render, sink))
        return false;
    clean_up(&render);
    return true;
}
