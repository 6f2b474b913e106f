#include "raypost.h"

#include "trace/frame.h"

/* Books the time since `*start` to the phase that ends, and starts the next. */
static void end_phase(Job *job, Phase phase, double *start) {
    double now = clock_seconds();
    job->progress.seconds[phase] = now - *start;
    *start = now;
    if (phase + 1 < PHASE_COUNT) {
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

static bool prepare(Job *job, const FileSource *source, const Options *options, Scene *scene,
                    Shot *shot, NameList *unused) {
    return scene_load(job, source, options, scene, unused) && meets_strictness(job, options) &&
           shot_plan(job, scene, options, shot);
}

bool raypost_render(Job *job, const Kernel *kernel, const FileSource *source,
                    const Options *options, Bytes *png) {
    Scene scene;
    Shot shot;
    World world;
    double start = clock_seconds();
    bool done = prepare(job, source, options, &scene, &shot, NULL);
    end_phase(job, PHASE_PARSE, &start);
    done = done && world_build(job, kernel, &scene, &shot, &world);
    end_phase(job, PHASE_BUILD, &start);
    done = done &&
           frame_render(job, kernel, &world, &shot, options->compression == COMPRESSION_SMALL, png);
    end_phase(job, PHASE_RENDER, &start);
    return done;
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
    for (size_t i = 0; i < scene->textures.count; i++)
        if (!list_push(job, &report->textures, scene->textures.items[i].name))
            return false;
    return true;
}

bool raypost_inspect(Job *job, const FileSource *source, const Options *options, Report *report) {
    Scene scene;
    Shot shot;
    NameList unused = {0};
    double start = clock_seconds();
    bool done = prepare(job, source, options, &scene, &shot, &unused);
    end_phase(job, PHASE_PARSE, &start);
    if (!done)
        return false;
    *report = (Report){.main_file = scene.main_file,
                       .studio = scene.studio,
                       .z_up = scene.z_up,
                       .width = shot.width,
                       .height = shot.height,
                       .shapes = scene.shapes.count,
                       .triangles = triangles_drawn(&scene),
                       .lights = scene.lights.count,
                       .bounds = shot.bounds,
                       .unused_files = unused};
    return list_names(job, &scene, report);
}
