/* The mesh's normals are, in order: the file's own, one for each point, and the extra ones of
 * points on creases. So a mesh without seams or creases needs no second array of indices. */
#include "input/mesh/normals.h"

#include "input/mesh/coplanar.h"
#include "input/mesh/fans.h"

typedef struct {
    MeshBuilder *builder;
    Buckets buckets;
    float *weights;
    Extras *extras;         /* one a bucket */
    uint32_t *first_extras; /* one a bucket: where its extra normals go in the mesh */
    FanScratch *scratch;    /* one a worker */
    Corners *normal_corners;
} Smoothing;

static void smooth_bucket(void *context, size_t index, size_t worker) {
    const Smoothing *smoothing = context;
    const MeshBuilder *builder = smoothing->builder;
    Bucket bucket = bucket_at(&smoothing->buckets, index);
    Extras extras = {0};
    Vec3 size = bounds_size(builder->mesh.bounds);
    FanFinder finder = {builder,
                        smoothing->buckets.welded.triangles,
                        smoothing->weights,
                        1 / (vec3_dot(size, size) + DBL_MIN),
                        largest_circle(&builder->mesh),
                        bucket,
                        &smoothing->scratch[worker]};
    fans_find(finder, builder->mesh.normals + builder->normal_count + bucket.first_point, &extras);
    smoothing->extras[index] = extras;
}

static void index_run(void *context, size_t begin, size_t end) {
    const Smoothing *smoothing = context;
    const MeshBuilder *builder = smoothing->builder;
    for (uint32_t t = begin; t < end; t++) {
        if (has_own_normals(&builder->mesh, t))
            continue;
        Corners points = smoothing->buckets.welded.triangles[t];
        bool flat = builder_smoothing(builder, t) == SMOOTH_NEVER;
        for (int place = 0; place < 3; place++)
            smoothing->normal_corners[t].at[place] =
                flat ? NO_INDEX : builder->normal_count + points.at[place];
    }
}

static void add_extras(void *context, size_t bucket, size_t worker) {
    (void)worker;
    const Smoothing *smoothing = context;
    const Extras *extras = &smoothing->extras[bucket];
    uint32_t first = smoothing->first_extras[bucket];
    for (size_t i = 0; i < extras->normals.count; i++)
        smoothing->builder->mesh.normals[first + i] = extras->normals.items[i];
    for (size_t i = 0; i < extras->corners.count; i++) {
        SplitCorner split = extras->corners.items[i];
        smoothing->normal_corners[corner_triangle(split.corner)].at[corner_place(split.corner)] =
            first + split.extra;
    }
    job_free(smoothing->builder->job, extras->normals.items);
    job_free(smoothing->builder->job, extras->corners.items);
}

static bool resize_normals(MeshBuilder *builder, size_t count) {
    Mesh *mesh = &builder->mesh;
    return (mesh->normals = job_realloc(builder->job, mesh->normals, count, sizeof(Float3)));
}

static bool smooth_points(Smoothing *smoothing) {
    MeshBuilder *builder = smoothing->builder;
    Job *job = builder->job;
    Buckets *buckets = &smoothing->buckets;
    Welded welded;
    if (!weld(job, &builder->mesh, &welded) ||
        !coplanar_weights(job, &builder->mesh, welded, &smoothing->weights) ||
        !buckets_fill(job, welded, builder->mesh.triangle_count, buckets) ||
        !resize_normals(builder, (size_t)builder->normal_count + welded.point_count) ||
        !(smoothing->extras = job_alloc(job, buckets->count, sizeof(Extras))) ||
        !(smoothing->first_extras = job_alloc(job, buckets->count, sizeof(uint32_t))) ||
        !(smoothing->scratch = job_alloc(job, job_workers(job), sizeof(FanScratch))))
        return false;
    for (size_t worker = 0; worker < job_workers(job); worker++)
        memset(&smoothing->scratch[worker], 0, offsetof(FanScratch, sums));
    if (!job_parallel(job, buckets->count, smooth_bucket, smoothing))
        return false;
    for (size_t worker = 0; worker < job_workers(job); worker++) {
        job_free(job, smoothing->scratch[worker].sorted.items);
        ring_free(job, &smoothing->scratch[worker].ring);
    }
    job_free(job, smoothing->scratch);
    job_free(job, smoothing->weights);
    return true;
}

static bool index_normals(Smoothing *smoothing) {
    MeshBuilder *builder = smoothing->builder;
    Job *job = builder->job;
    Mesh *mesh = &builder->mesh;
    Buckets *buckets = &smoothing->buckets;
    Corners *points = buckets->welded.triangles;
    uint32_t without_extras = builder->normal_count + buckets->welded.point_count;
    uint32_t count = without_extras;
    for (size_t i = 0; i < buckets->count; i++) {
        smoothing->first_extras[i] = count;
        count += smoothing->extras[i].normals.count;
    }
    if (count == without_extras && !mesh->normal_corners && !builder->smoothing_groups) {
        mesh->normal_corners = points;
        return true;
    }

    /* The buckets' corners have served, and are just the size. */
    smoothing->normal_corners = mesh->normal_corners;
    if (!mesh->normal_corners) {
        smoothing->normal_corners = (Corners *)buckets->corners;
        buckets->corners = NULL;
    }
    if (!resize_normals(builder, count) ||
        !job_parallel_ranges(job, mesh->triangle_count, MESH_RUN, index_run, smoothing) ||
        !job_parallel(job, buckets->count, add_extras, smoothing))
        return false;
    mesh->normal_corners = smoothing->normal_corners;
    if (points != mesh->triangles)
        job_free(job, points);
    return true;
}

static void drop_bad_normals(void *context, size_t begin, size_t end) {
    Mesh *mesh = context;
    for (uint32_t t = begin; t < end; t++) {
        for (int place = 0; place < 3 && has_own_normals(mesh, t); place++) {
            const float *normal = mesh->normals[mesh->normal_corners[t].at[place]].at;
            if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0)
                mesh->normal_corners[t].at[0] = NO_INDEX;
        }
    }
}

static bool needs_smoothing(const MeshBuilder *builder) {
    if (builder->mesh.normals && !builder->lacks_normals && !builder->has_bad_normals)
        return false;
    if (!builder->smoothing_groups && builder->smoothing == SMOOTH_NEVER)
        return false;
    for (uint32_t t = 0; t < builder->mesh.triangle_count; t++)
        if (builder_smoothing(builder, t) != SMOOTH_NEVER)
            return true;
    return false;
}

bool normals_complete(MeshBuilder *builder) {
    Job *job = builder->job;
    if (builder->has_bad_normals &&
        !job_parallel_ranges(job, builder->mesh.triangle_count, MESH_RUN, drop_bad_normals,
                             &builder->mesh))
        return false;
    if (!needs_smoothing(builder))
        return true;
    Smoothing smoothing = {.builder = builder};
    if (!smooth_points(&smoothing) || !index_normals(&smoothing))
        return false;
    buckets_free(job, &smoothing.buckets);
    job_free(job, smoothing.extras);
    job_free(job, smoothing.first_extras);
    return true;
}
