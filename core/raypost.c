#include "raypost.h"

#include "trace/frame.h"

/* Books the time since `*start` to the phase that ends, and starts the next. */
static void end_phase(Job *job, Phase phase, double *start) {
    double now = job_clock(job);
    job->progress.seconds[phase] = now - *start;
    *start = now;
    if (phase + 1 < PHASE_COUNT && !job->failed) {
        job->progress.total = job->progress.done = 0;
        job->progress.phase = phase + 1;
    }
}

static bool meets_strictness(Job *job, const Options *options) {
    if (options->strict != SWITCH_ON || job->warning_count == 0)
        return true;
    return job_fail(job, FAULT_WARNING, job->warnings[0].place,
                    "%s (warning 1 of %zu; strict makes it an error)", job->warnings[0].text,
                    job->warning_count);
}

static size_t triangles_drawn(const Scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        count += shape->kind == SHAPE_MESH ? scene->meshes.items[shape->mesh].triangle_count
                                           : shape->kind == SHAPE_TRIANGLE;
    }
    return count;
}

static bool list_names(Job *job, const Scene *scene, Report *report) {
    for (size_t i = 0; i < scene->materials.count; i++) {
        const char *name = scene->materials.items[i].name;
        if (name && !list_push(job, &report->materials, name))
            return false;
    }
    for (size_t i = 0; i < scene->images.count; i++)
        if (!list_push(job, &report->textures, scene->images.items[i].name))
            return false;
    return true;
}

static bool describe(Job *job, const Scene *scene, const Shot *shot, NameList unused,
                     Report *report) {
    *report = (Report){.main_file = scene->main_file,
                       .studio = scene->studio,
                       .z_up = scene->z_up,
                       .width = shot->width,
                       .height = shot->height,
                       .shapes = scene->shapes.count,
                       .triangles = triangles_drawn(scene),
                       .lights = scene->lights.count,
                       .bounds = shot->bounds,
                       .unused_files = unused};
    return list_names(job, scene, report);
}

/* The parse phase. The report may be NULL. */
static bool prepare(Job *job, const FileSource *source, const Options *options, Scene *scene,
                    Shot *shot, Report *report) {
    NameList unused = {0};
    double start = job_clock(job);
    bool done = scene_load(job, source, options, scene, report ? &unused : NULL) &&
                meets_strictness(job, options) && shot_plan(job, scene, options, shot) &&
                (!report || describe(job, scene, shot, unused, report));
    end_phase(job, PHASE_PARSE, &start);
    return done;
}

bool raypost_inspect(Job *job, const FileSource *source, const Options *options, Report *report) {
    Scene scene;
    Shot shot;
    return prepare(job, source, options, &scene, &shot, report);
}

bool raypost_inspect_and_render(Job *job, const Kernel *kernel, const FileSource *source,
                                const Options *options, Report *report, Bytes *png) {
    Scene scene;
    Shot shot;
    World world;
    bool done = prepare(job, source, options, &scene, &shot, report);
    double start = job_clock(job);
    done = done && world_build(job, kernel, &scene, &shot, &world);
    end_phase(job, PHASE_BUILD, &start);
    done = done &&
           frame_render(job, kernel, &world, &shot, options->compression == COMPRESSION_SMALL, png);
    end_phase(job, PHASE_RENDER, &start);
    return done;
}

bool raypost_render(Job *job, const Kernel *kernel, const FileSource *source,
                    const Options *options, Bytes *png) {
    return raypost_inspect_and_render(job, kernel, source, options, NULL, png);
}
