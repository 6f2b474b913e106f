#include "raypost.h"

#include <stdio.h>

#include "diff/align.h"
#include "diff/triptych.h"
#include "scene/prepare.h"
#include "scene/viewpoints.h"
#include "sheet/sheet.h"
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

static bool describe(Job *job, const Scene *scene, const Sheet *sheet, NameList unused,
                     Report *report) {
    *report = (Report){.main_file = scene->main_file,
                       .studio = scene->studio,
                       .photo = scene->photo,
                       .up = scene->up,
                       .width = sheet->encoding.width,
                       .height = sheet->encoding.height,
                       .shapes = scene->shapes.count,
                       .triangles = triangles_drawn(scene),
                       .lights = scene->lights.count,
                       .bounds = scene->bounds,
                       .unused_files = unused,
                       .model = scene->model};
    return list_names(job, scene, report);
}

/* A scene, and the views of it that make up the picture. */
typedef struct {
    Scene scene;
    View *views;
    Sheet sheet;
    World world;
} Subject;

static bool plan_views(Job *job, const Options *options, Subject *subject) {
    const Scene *scene = &subject->scene;
    Viewpoints viewpoints = viewpoints_choose(options, angles_choose(scene, options));
    subject->views = job_alloc(job, viewpoints.count, sizeof(View));
    return subject->views &&
           (options_give_views(options)
                ? viewpoints_plan(job, &viewpoints, &scene, 1, options, subject->views)
                : view_plan(job, scene, options, subject->views)) &&
           sheet_plan(job, options, subject->views, viewpoints.count, &subject->sheet);
}

/* The parse phase. The report may be NULL. */
static bool prepare(Job *job, const FileSource *source, const Options *options, Subject *subject,
                    Report *report) {
    NameList unused = {0};
    Scene *scene = &subject->scene;
    double start = job_clock(job);
    bool done = scene_load(job, source, options, scene, report ? &unused : NULL) &&
                meets_strictness(job, options) && scene_prepare(job, scene, options) &&
                plan_views(job, options, subject) &&
                (!report || describe(job, scene, &subject->sheet, unused, report));
    end_phase(job, PHASE_PARSE, &start);
    return done;
}

static bool draw_view(Job *job, void *context, uint32_t index, BandSink sink) {
    const Subject *subject = context;
    return render_view(job, &subject->world, &subject->views[index], sink);
}

bool raypost_inspect(Job *job, const FileSource *source, const Options *options, Report *report) {
    Subject subject;
    return prepare(job, source, options, &subject, report);
}

bool raypost_inspect_and_render(Job *job, const Kernel *kernel, const FileSource *source,
                                const Options *options, Report *report, Bytes *picture) {
    Subject subject;
    if (!sheet_foresee(job, options) || !prepare(job, source, options, &subject, report))
        return false;
    double start = job_clock(job);
    double rays = view_rays(&subject.scene, subject.views) * subject.sheet.cells;
    bool done = world_build(job, kernel, &subject.scene, rays, &subject.world);
    end_phase(job, PHASE_BUILD, &start);
    done = done && sheet_draw(job, &subject.sheet, draw_view, &subject, picture);
    end_phase(job, PHASE_RENDER, &start);
    return done;
}

bool raypost_render(Job *job, const Kernel *kernel, const FileSource *source,
                    const Options *options, Bytes *picture) {
    return raypost_inspect_and_render(job, kernel, source, options, NULL, picture);
}

static ModelSize size_of(const Scene *scene) {
    return (ModelSize){bounds_are_empty(scene->bounds) ? vec3(0, 0, 0) : bounds_size(scene->bounds),
                       scene->model.unit, triangles_drawn(scene)};
}

/* Both are read for the studio, unless the options name a look, and with `against` set. */
static bool load_revisions(Job *job, const FileSource *earlier, const FileSource *later,
                           Options options, Scene *before, Scene *after, NameList *unused) {
    options.look = options.look == LOOK_AUTO ? LOOK_STUDIO : options.look;
    if (earlier)
        snprintf(options.against, sizeof options.against, "%s", earlier->files->name);
    Options first = options;
    if (!earlier)
        memcpy(first.main, options.against, sizeof first.main);
    if (!scene_load(job, earlier ? earlier : later, &first, before, NULL) ||
        !scene_load(job, later, &options, after, unused) || !meets_strictness(job, &options))
        return false;
    before->has_camera = after->has_camera = false;
    return scene_prepare(job, before, &options) && scene_prepare(job, after, &options);
}

static bool compare(Job *job, Scene *before, const Scene *after, const Options *options,
                    Comparison *comparison, Difference *difference) {
    *difference = (Difference){.before = size_of(before), .after = size_of(after)};
    if (!scenes_align(job, before, after) ||
        !scenes_compare(job, before, after, angles_choose(after, options), comparison))
        return false;
    const Survey *survey = &comparison->survey;
    difference->added_area = survey->areas[PATCH_ADDED];
    difference->removed_area = survey->areas[PATCH_REMOVED];
    difference->recolored_area = survey->areas[PATCH_RECOLORED];
    difference->hidden_area = survey->hidden_area;
    return true;
}

bool raypost_diff(Job *job, const Kernel *kernel, const FileSource *earlier,
                  const FileSource *later, const Options *options, DrawWhen when,
                  DiffResult *result) {
    Scene before, after;
    NameList unused = {0};
    Comparison comparison;
    Triptych triptych = {0};
    *result = (DiffResult){0};
    double start = job_clock(job);
    bool done = sheet_foresee(job, options) &&
                load_revisions(job, earlier, later, *options, &before, &after, &unused);
    end_phase(job, PHASE_PARSE, &start);
    done = done && compare(job, &before, &after, options, &comparison, &result->difference);
    bool draws = done && (when == DRAW_IF_CHANGED ? difference_found(&result->difference)
                                                  : when == DRAW_ALWAYS);
    if (draws)
        done = triptych_plan(job, &before, &after, &comparison, options, &triptych) &&
               triptych_build(job, kernel, &triptych);
    end_phase(job, PHASE_BUILD, &start);
    done = done && (!draws || triptych_draw(job, &triptych, &result->picture));
    end_phase(job, PHASE_RENDER, &start);
    return done && describe(job, &after, &triptych.sheet, unused, &result->report);
}
