/* The mesh's normals are, in order: the file's own, one for each point, and the extra ones of
 * points on creases. So a mesh without seams or creases needs no second array of indices. */
#include "input/normals/normals.h"

#include "input/mesh/spans.h"
#include "input/normals/plates.h"
#include "input/normals/sheets.h"

typedef struct {
    const Draft *draft;
    Buckets buckets;
    float *weights;
    Extras *extras;         /* one a bucket */
    uint32_t *first_extras; /* one a bucket: where its extra normals go in the mesh */
    SheetScratch *scratch;  /* one a worker */
    Corners *normal_corners;
} Smoothing;

static void smooth_bucket(void *context, size_t index, size_t worker) {
    const Smoothing *smoothing = context;
    const Draft *draft = smoothing->draft;
    Bucket bucket = bucket_at(&smoothing->buckets, index);
    Extras extras = {0};
    Surface surface = {draft, smoothing->buckets.welded.triangles, smoothing->weights};
    sheets_find(surface, bucket, &smoothing->scratch[worker],
                draft->mesh->normals + draft->normal_count + bucket.first_point, &extras);
    smoothing->extras[index] = extras;
}

static void index_span(void *context, size_t index, size_t worker) {
    (void)worker;
    const Smoothing *smoothing = context;
    const Draft *draft = smoothing->draft;
    Span span = span_at(index, draft->mesh->triangle_count);
    for (uint32_t t = span.begin; t < span.end; t++) {
        if (has_own_normals(draft->mesh, t))
            continue;
        Corners points = smoothing->buckets.welded.triangles[t];
        bool flat = draft_group(draft, t) == SMOOTH_NEVER;
        for (int place = 0; place < 3; place++)
            smoothing->normal_corners[t].at[place] =
                flat ? NO_INDEX : draft->normal_count + points.at[place];
    }
}

static void patch_bucket(void *context, size_t bucket, size_t worker) {
    (void)worker;
    const Smoothing *smoothing = context;
    const Extras *extras = &smoothing->extras[bucket];
    uint32_t first = smoothing->first_extras[bucket];
    for (size_t i = 0; i < extras->normals.count; i++)
        smoothing->draft->mesh->normals[first + i] = extras->normals.items[i];
    for (size_t i = 0; i < extras->patches.count; i++) {
        Patch patch = extras->patches.items[i];
        smoothing->normal_corners[corner_triangle(patch.corner)].at[corner_place(patch.corner)] =
            first + patch.extra;
    }
    job_free(smoothing->draft->job, extras->normals.items);
    job_free(smoothing->draft->job, extras->patches.items);
}

static bool resize_normals(const Draft *draft, size_t count) {
    Mesh *mesh = draft->mesh;
    return (mesh->normals = job_realloc(draft->job, mesh->normals, count, sizeof(Float3)));
}

static bool smooth_points(Smoothing *smoothing) {
    const Draft *draft = smoothing->draft;
    Job *job = draft->job;
    Buckets *buckets = &smoothing->buckets;
    Welded welded;
    if (!weld(job, draft->mesh, &welded) ||
        !plates_weigh(job, draft->mesh, welded, &smoothing->weights) ||
        !buckets_fill(job, welded, draft->mesh->triangle_count, buckets) ||
        !resize_normals(draft, (size_t)draft->normal_count + welded.point_count) ||
        !(smoothing->extras = job_alloc(job, buckets->count, sizeof(Extras))) ||
        !(smoothing->first_extras = job_alloc(job, buckets->count, sizeof(uint32_t))) ||
        !(smoothing->scratch = job_alloc(job, job_workers(job), sizeof(SheetScratch))))
        return false;
    for (size_t worker = 0; worker < job_workers(job); worker++)
        sheet_scratch_begin(&smoothing->scratch[worker]);
    if (!job_parallel(job, buckets->count, smooth_bucket, smoothing))
        return false;
    for (size_t worker = 0; worker < job_workers(job); worker++)
        sheet_scratch_free(job, &smoothing->scratch[worker]);
    job_free(job, smoothing->scratch);
    job_free(job, smoothing->weights);
    return true;
}

static bool index_normals(Smoothing *smoothing) {
    const Draft *draft = smoothing->draft;
    Job *job = draft->job;
    Mesh *mesh = draft->mesh;
    Buckets *buckets = &smoothing->buckets;
    Corners *points = buckets->welded.triangles;
    uint32_t without_extras = draft->normal_count + buckets->welded.point_count;
    uint32_t count = without_extras;
    for (size_t i = 0; i < buckets->count; i++) {
        smoothing->first_extras[i] = count;
        count += smoothing->extras[i].normals.count;
    }
    if (count == without_extras && !mesh->normal_corners && !draft->groups) {
        mesh->normal_corners = points;
        return true;
    }

    /* The buckets' corners have served, and are just the size. */
    smoothing->normal_corners = mesh->normal_corners;
    if (!mesh->normal_corners) {
        smoothing->normal_corners = (Corners *)buckets->corners;
        buckets->corners = NULL;
    }
    if (!resize_normals(draft, count) ||
        !job_parallel(job, span_count(mesh->triangle_count), index_span, smoothing) ||
        !job_parallel(job, buckets->count, patch_bucket, smoothing))
        return false;
    mesh->normal_corners = smoothing->normal_corners;
    if (points != mesh->triangles)
        job_free(job, points);
    return true;
}

static void drop_bad_normals(void *context, size_t index, size_t worker) {
    (void)worker;
    Mesh *mesh = context;
    Span span = span_at(index, mesh->triangle_count);
    for (uint32_t t = span.begin; t < span.end; t++) {
        for (int place = 0; place < 3 && has_own_normals(mesh, t); place++) {
            const float *normal = mesh->normals[mesh->normal_corners[t].at[place]].at;
            if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0)
                mesh->normal_corners[t].at[0] = NO_INDEX;
        }
    }
}

static bool needs_smoothing(const Draft *draft) {
    if (!draft->lacks_normals && !draft->has_bad_normals)
        return false;
    if (!draft->groups && draft->group == SMOOTH_NEVER)
        return false;
    for (uint32_t t = 0; t < draft->mesh->triangle_count; t++)
        if (draft_group(draft, t) != SMOOTH_NEVER)
            return true;
    return false;
}

bool normals_complete(Draft *draft) {
    Job *job = draft->job;
    if (draft->has_bad_normals &&
        !job_parallel(job, span_count(draft->mesh->triangle_count), drop_bad_normals, draft->mesh))
        return false;
    if (!needs_smoothing(draft))
        return true;
    Smoothing smoothing = {.draft = draft};
    if (!smooth_points(&smoothing) || !index_normals(&smoothing))
        return false;
    buckets_free(job, &smoothing.buckets);
    job_free(job, smoothing.extras);
    job_free(job, smoothing.first_extras);
    return true;
}
