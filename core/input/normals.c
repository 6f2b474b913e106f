/* The mesh's normals are, in order: the file's own, one for each point, and the extra ones of
 * points on creases. So a mesh without seams or creases needs no second array of indices. */
#include "input/normals.h"

#include "input/buckets.h"
#include "input/spans.h"
#include "input/star.h"

/* A corner that takes one of its bucket's extra normals. */
typedef struct {
    uint32_t corner, extra;
} Patch;

typedef struct {
    LIST(Float3) normals;
    LIST(Patch) patches;
    uint32_t first_normal; /* in the mesh */
} Extras;

typedef struct {
    _Alignas(64) Star star;
    SortedBucket sorted;
} Scratch;

typedef struct {
    const Draft *draft;
    Buckets buckets;
    Extras *extras;   /* one a bucket */
    Scratch *scratch; /* one a worker */
    Corners *normal_corners;
} Smoothing;

static Float3 narrow(Vec3 v) {
    return (Float3){{v.x, v.y, v.z}};
}

static bool has_own_normals(const Mesh *mesh, uint32_t triangle) {
    return mesh->normal_corners && mesh->normal_corners[triangle].at[0] != NO_INDEX;
}

/* SMOOTH_NEVER for a triangle that needs no normals made. */
static inline uint32_t group_of(const Draft *draft, uint32_t triangle) {
    if (has_own_normals(draft->mesh, triangle))
        return SMOOTH_NEVER;
    return draft->groups ? draft->groups[triangle] : draft->group;
}

/* A wedge weighs its area times its angle. The area keeps a large flat face flat beside a narrow
 * fillet, and the angle makes it no matter how a quad was cut. False if there is no area. */
static inline bool measure_wedge(const Mesh *mesh, const Corners *points, uint32_t corner,
                                 Wedge *wedge) {
    static const uint8_t after[] = {1, 2, 0}, before[] = {2, 0, 1};
    uint32_t triangle = corner_triangle(corner), place = corner_place(corner);
    const uint32_t *at = mesh->triangles[triangle].at;
    Vec3 tip = vec3_from_floats(mesh->positions[at[place]].at);
    Vec3 a = vec3_sub(vec3_from_floats(mesh->positions[at[after[place]]].at), tip);
    Vec3 b = vec3_sub(vec3_from_floats(mesh->positions[at[before[place]]].at), tip);
    Vec3 cross = vec3_cross(a, b);
    double area = vec3_length(cross), along = vec3_dot(a, b);

    /* In quarter turns, and right to within five degrees. */
    double share = area / (area + fabs(along)), angle = along < 0 ? 2 - share : share;
    wedge->normal = vec3_scale(cross, 1 / area);
    wedge->weight = area * angle;
    wedge->rim[0] = points[triangle].at[after[place]];
    wedge->rim[1] = points[triangle].at[before[place]];
    wedge->corner = corner;
    return area > 0;
}

static bool gather_star(const Smoothing *smoothing, const uint32_t *corners, uint32_t count,
                        Star *star) {
    const Draft *draft = smoothing->draft;
    star->wedges.count = 0;
    if (!list_reserve(draft->job, &star->wedges, count))
        return false;
    Wedge *wedge = star->wedges.items;
    for (uint32_t i = 0; i < count; i++) {
        wedge->group = group_of(draft, corner_triangle(corners[i]));
        if (wedge->group != SMOOTH_NEVER &&
            measure_wedge(draft->mesh, smoothing->buckets.welded.triangles, corners[i], wedge))
            wedge++;
    }
    star->wedges.count = (size_t)(wedge - star->wedges.items);
    return true;
}

/* The first wedge's sheet takes the point's own normal, and every other gets an extra one. */
static bool record_sheets(Job *job, Star *star, Float3 *own_normal, Extras *extras) {
    Wedge *wedges = star->wedges.items;
    size_t count = star->wedges.count;
    uint32_t own_sheet = wedges[0].sheet;
    *own_normal = narrow(wedges[own_sheet].sheet_normal);
    for (size_t i = 0; i < count; i++)
        wedges[i].normal_index = NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        const Wedge *wedge = &wedges[i];
        if (wedge->sheet == own_sheet && !wedge->alone)
            continue;
        Wedge *sheet = &wedges[wedge->sheet];
        uint32_t unshared = NO_INDEX, *index = wedge->alone ? &unshared : &sheet->normal_index;
        if (*index == NO_INDEX) {
            *index = extras->normals.count;
            Vec3 normal = wedge->alone ? wedge->normal : sheet->sheet_normal;
            if (!list_push(job, &extras->normals, narrow(normal)))
                return false;
        }
        if (!list_push(job, &extras->patches, (Patch){wedge->corner, *index}))
            return false;
    }
    return true;
}

static void smooth_bucket(void *context, size_t bucket, size_t worker) {
    const Smoothing *smoothing = context;
    const Draft *draft = smoothing->draft;
    SortedBucket *sorted = &smoothing->scratch[worker].sorted;
    Star *star = &smoothing->scratch[worker].star;
    if (!bucket_sort(draft->job, &smoothing->buckets, bucket, sorted))
        return;
    size_t first = bucket * POINTS_PER_BUCKET, left = smoothing->buckets.welded.point_count - first;
    Float3 *normals = draft->mesh->normals + draft->normal_count + first;
    Extras extras = {0};
    for (uint32_t p = 0, begin = 0; p < POINTS_PER_BUCKET && p < left; begin = sorted->ends[p++]) {
        if (!gather_star(smoothing, sorted->corners.items + begin, sorted->ends[p] - begin, star))
            return;
        Vec3 normal = vec3(0, 0, 1);
        if (star->wedges.count == 0 || star_is_smooth(star, &normal))
            normals[p] = narrow(normal);
        else if (!star_split(draft->job, star) ||
                 !record_sheets(draft->job, star, &normals[p], &extras))
            return;
    }
    smoothing->extras[bucket] = extras;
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
        bool flat = group_of(draft, t) == SMOOTH_NEVER;
        for (int place = 0; place < 3; place++)
            smoothing->normal_corners[t].at[place] =
                flat ? NO_INDEX : draft->normal_count + points.at[place];
    }
}

static void patch_bucket(void *context, size_t bucket, size_t worker) {
    (void)worker;
    const Smoothing *smoothing = context;
    const Extras *extras = &smoothing->extras[bucket];
    for (size_t i = 0; i < extras->normals.count; i++)
        smoothing->draft->mesh->normals[extras->first_normal + i] = extras->normals.items[i];
    for (size_t i = 0; i < extras->patches.count; i++) {
        Patch patch = extras->patches.items[i];
        smoothing->normal_corners[corner_triangle(patch.corner)].at[corner_place(patch.corner)] =
            extras->first_normal + patch.extra;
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
        !buckets_fill(job, welded, draft->mesh->triangle_count, buckets) ||
        !resize_normals(draft, (size_t)draft->normal_count + welded.point_count) ||
        !(smoothing->extras = job_alloc(job, buckets->count, sizeof(Extras))) ||
        !(smoothing->scratch = job_calloc(job, job_workers(job), sizeof(Scratch))) ||
        !job_parallel(job, buckets->count, smooth_bucket, smoothing))
        return false;
    for (size_t worker = 0; worker < job_workers(job); worker++) {
        star_free(job, &smoothing->scratch[worker].star);
        job_free(job, smoothing->scratch[worker].sorted.corners.items);
    }
    job_free(job, smoothing->scratch);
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
        smoothing->extras[i].first_normal = count;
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
        if (group_of(draft, t) != SMOOTH_NEVER)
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
    return true;
}
