#include "diff/compare.h"

#include <float.h>

#include "base/pool.h"
#include "diff/twins.h"

/* As shares of the diagonal. The first covers numbers that were written with six digits; far from
 * the origin, a float's own steps count, up to the second. */
static const double TOLERANCE = 1e-4, MAX_TOLERANCE = 1e-3;

/* Less than a pixel of the usual picture. A curve with more facets moves by about this. */
static const double SLIGHT_DISTANCE = 1.2e-3;

/* In squares of the tolerance. Less change than this is taken for rounding. */
static const double LEAST_AREA = 4;

enum { BEFORE, AFTER };

typedef struct {
    Job *job;
    const Scene *scenes[2];
    Affine frame;
    Revision revisions[2];
} Pair;

static void read_revision(void *context, size_t side, size_t worker) {
    (void)worker;
    Pair *pair = context;
    Revision *revision = &pair->revisions[side];
    if (soup_make(pair->job, pair->scenes[side], &pair->frame, &revision->soup))
        appearance_begin(pair->job, &revision->soup,
                         scrutiny_for(pair->scenes[BEFORE], pair->scenes[AFTER]),
                         &revision->appearance);
}

static void build_tree(void *context, size_t side, size_t worker) {
    (void)worker;
    Pair *pair = context;
    face_tree_build(pair->job, &pair->revisions[side].soup, &pair->revisions[side].tree);
}

static bool all_have_twins(const Revision *revision) {
    return !memchr(revision->has_twin, false, revision->soup.count);
}

static void revision_free(Job *job, Revision *revision) {
    soup_free(job, &revision->soup);
    face_tree_free(job, &revision->tree);
    job_free(job, revision->appearance.hashes);
    job_free(job, revision->has_twin);
}

static void settle_areas(Comparison *comparison, double tolerance) {
    double *areas = comparison->survey.areas, square = comparison->size * comparison->size,
           total = 0;
    for (PatchKind kind = PATCH_ADDED; kind < PATCH_KINDS; kind++) {
        if (areas[kind] < LEAST_AREA * tolerance * tolerance)
            areas[kind] = (double)(comparison->patches.of[kind].count = 0);
        total += areas[kind] *= square;
    }
    areas[PATCH_ADDED] += areas[PATCH_SLIGHTLY_ADDED];
    areas[PATCH_REMOVED] += areas[PATCH_SLIGHTLY_REMOVED];
    comparison->survey.hidden_area = fmin(comparison->survey.hidden_area * square, total);
}

bool scenes_compare(Job *job, const Scene *before, const Scene *after, Angles usual,
                    Comparison *comparison) {
    Bounds bounds = bounds_join(before->bounds, after->bounds);
    bool has_size = !bounds_are_empty(bounds) && vec3_length(bounds_size(bounds)) > 0;
    Vec3 origin = has_size ? bounds_center(bounds) : vec3(0, 0, 0);
    double size = has_size ? vec3_length(bounds_size(bounds)) : 1;
    double tolerance =
        fmin(fmax(TOLERANCE, 2 * FLT_EPSILON * vec3_length(origin) / size), MAX_TOLERANCE);
    *comparison = (Comparison){.origin = origin, .size = size};

    Pair pair = {job, {before, after}, .frame = affine_scaling(vec3(1 / size, 1 / size, 1 / size))};
    pair.frame.shift = vec3_scale(origin, -1 / size);
    Revision *old = &pair.revisions[BEFORE], *new = &pair.revisions[AFTER];
    Patches *patches = &comparison->patches;
    if (!job_parallel(job, 2, read_revision, &pair) ||
        !twins_find(job, pair.revisions, tolerance) ||
        !((all_have_twins(old) && all_have_twins(new)) ||
          job_parallel(job, 2, build_tree, &pair)) ||
        !overlay(job, new, old, tolerance, PATCH_ADDED, patches) ||
        !overlay(job, old, new, tolerance, PATCH_REMOVED, patches) ||
        !overlay_grade(job, old, SLIGHT_DISTANCE, PATCH_ADDED, PATCH_SLIGHTLY_ADDED, patches) ||
        !overlay_grade(job, new, SLIGHT_DISTANCE, PATCH_REMOVED, PATCH_SLIGHTLY_REMOVED, patches) ||
        !survey_patches(job, patches, old, new, tolerance, usual, &comparison->survey))
        return false;
    revision_free(job, old);
    revision_free(job, new);
    settle_areas(comparison, tolerance);
    return true;
}
