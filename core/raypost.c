#include "raypost.h"

#include "image/png_writer.h"
#include "scene/prepare.h"
#include "trace/render.h"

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

static bool describe(Job *job, const Scene *scene, const View *view, NameList unused,
                     Report *report) {
    *report = (Report){.main_file = scene->main_file,
                       .studio = scene->studio,
                       .z_up = scene->z_up,
                       .width = view->width,
                       .height = view->height,
                       .shapes = scene->shapes.count,
                       .triangles = triangles_drawn(scene),
                       .lights = scene->lights.count,
                       .bounds = scene->bounds,
                       .unused_files = unused,
                       .model = scene->model};
    return list_names(job, scene, report);
}

/* The parse phase. The report may be NULL. */
static bool prepare(Job *job, const FileSource *source, const Options *options, Scene *scene,
                    View *view, Report *report) {
    NameList unused = {0};
    double start = job_clock(job);
    bool done = scene_load(job, source, options, scene, report ? &unused : NULL) &&
                meets_strictness(job, options) && scene_prepare(job, scene, options) &&
                view_plan(job, scene, options, view) &&
                (!report || describe(job, scene, view, unused, report));
    end_phase(job, PHASE_PARSE, &start);
    return done;
}

static bool add_png_rows(void *writer, const uint8_t *pixels, size_t stride, uint32_t rows) {
    return png_writer_add(writer, pixels, stride, rows);
}

static bool draw_png(Job *job, const World *world, const View *view, const Options *options,
                     Bytes *png) {
    PngWriter *writer = png_writer_begin(
        job, (PngFormat){view->width, view->height, view->transparent, view->gamma == 0,
                         options->compression == COMPRESSION_SMALL});
    return writer && render_view(job, world, view, (BandSink){add_png_rows, writer}) &&
           png_writer_end(writer, png);
}

bool raypost_inspect(Job *job, const FileSource *source, const Options *options, Report *report) {
    Scene scene;
    View view;
    return prepare(job, source, options, &scene, &view, report);
}

bool raypost_inspect_and_render(Job *job, const Kernel *kernel, const FileSource *source,
                                const Options *options, Report *report, Bytes *png) {
    Scene scene;
    View view;
    World world;
    bool done = prepare(job, source, options, &scene, &view, report);
    double start = job_clock(job);
    done = done && world_build(job, kernel, &scene, view_rays(&scene, &view), &world);
    end_phase(job, PHASE_BUILD, &start);
    done = done && draw_png(job, &world, &view, options, png);
    end_phase(job, PHASE_RENDER, &start);
    return done;
}

bool raypost_render(Job *job, const Kernel *kernel, const FileSource *source,
                    const Options *options, Bytes *png) {
    return raypost_inspect_and_render(job, kernel, source, options, NULL, png);
}
