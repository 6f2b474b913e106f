#include "cli/work.h"

/* Without --time-limit a render may take as long as it needs, but no file takes this long to read
 * unless its reader is caught in a loop. */
static const double READING_SECONDS = 60;

static void keep_time(Run *run) {
    double limit = ((const Invocation *)run->context)->settings.time_limit;
    if (run->seconds_worked > limit)
        job_fail(run->job, FAULT_TIME, NOWHERE,
                 "this takes longer than the time limit of %g s; ask for fewer pixels or samples, "
                 "or raise --time-limit",
                 limit);
    else if (isinf(limit) && run->job->progress.phase == PHASE_PARSE &&
             run->seconds_worked > READING_SECONDS)
        job_fail(run->job, FAULT_TIME, NOWHERE,
                 "reading this takes longer than %g s, so it may be damaged; to wait longer, pass "
                 "--time-limit",
                 READING_SECONDS);
}

static bool run_job(FrontEnd *front, Run *run) {
    Invocation *invocation = (Invocation *)front;
    run->watch = keep_time;
    run->context = invocation;
    return run_in_worker(&invocation->workers, run);
}

bool work_begin_catalog(Invocation *invocation, Catalog *catalog) {
    invocation->front =
        (FrontEnd){.has_disk = true, .runners = invocation->settings.workers, .run = run_job};
    return catalog_begin(catalog, &invocation->arena, &invocation->budget, &invocation->wanted,
                         &invocation->front);
}

/* Unless there is to be a manifest, an archive that has one main file gets one picture. */
static bool is_collection(const Invocation *invocation, const Run *unpacked) {
    size_t scenes = 0, models = 0, plainest = 0;
    for (size_t i = 0; i < unpacked->files.count; i++) {
        const char *path = unpacked->files.items[i].name;
        scenes += file_type_by_name(path).kind == FILE_SCENE;
        models += file_type_by_name(path).kind == FILE_MODEL;
        plainest += path_has_extension(path, ".obj") || path_has_extension(path, ".stl");
    }
    if (invocation->manifest || invocation->gallery)
        return scenes + models > 1;
    return (scenes ? scenes : plainest ? plainest : models) > 1;
}

/* If the last input is an archive of several models, they take its place. One that can't be
 * unpacked stays, and fails when its turn comes. */
static bool unpack_last(Invocation *invocation, Catalog *catalog) {
    Input *input = &catalog->inputs.items[catalog->inputs.count - 1];
    if (!input->named || file_type_by_name(input->path).kind != FILE_ARCHIVE)
        return true;
    Job *job = job_alloc(catalog->arena, 1, sizeof *job);
    if (!job || !list_reserve(catalog->arena, &invocation->unpackings, 1))
        return false;
    DiskView view;
    Run run;
    catalog_begin_job(catalog, input, job, &view);
    if (!catalog_run(catalog, &view, ACTION_UNPACK, &run) || !is_collection(invocation, &run)) {
        job_end(job);
        return true;
    }
    invocation->unpackings.items[invocation->unpackings.count++] = job;
    catalog->inputs.count--;
    return catalog_add_unpacked(catalog, &run, input->path);
}

bool work_gather(Invocation *invocation, Catalog *catalog, bool unpacks) {
    if (!work_begin_catalog(invocation, catalog))
        return false;
    unpacks &= !*invocation->wanted.options.main;
    for (size_t i = 0; i < invocation->paths.count; i++)
        if (!catalog_add_path(catalog, invocation->paths.items[i]) ||
            (unpacks && !unpack_last(invocation, catalog)))
            return false;
    return catalog_drop_parts(catalog);
}
