#include "input/mesh/fans.h"

#include <float.h>

enum { FACES_PER_CHECKPOINT = 1 << 16, PREFETCH_DISTANCE = 12 };

typedef struct {
    Vec3 normal;
    double area;     /* doubled */
    double along[3]; /* at each corner, the dot product of its edges */
} FanFace;

static inline FanFace measure_face(const Mesh *mesh, uint32_t triangle) {
    const uint32_t *at = mesh->triangles[triangle].at;
    Vec3 a = vec3_from_floats(mesh->positions[at[0]].at);
    Vec3 ab = vec3_sub(vec3_from_floats(mesh->positions[at[1]].at), a);
    Vec3 ac = vec3_sub(vec3_from_floats(mesh->positions[at[2]].at), a);
    Vec3 cross = vec3_cross(ab, ac);
    double area = vec3_length(cross), along = vec3_dot(ab, ac);
    return (FanFace){vec3_scale(cross, 1 / area),
                     area,
                     {along, vec3_dot(ab, ab) - along, vec3_dot(ac, ac) - along}};
}

/* The face's size keeps a large one flat beside a narrow fillet, and the corner's angle makes it no
 * matter how a quad was cut. The angle is in quarter turns, and right to five degrees. */
static inline double corner_weight(const FanFinder *finder, const FanFace *face, uint32_t corner) {
    double along = face->along[corner_place(corner)];
    double size = finder->weights ? finder->weights[corner_triangle(corner)]
                                  : face->area * finder->area_scale;
    return size * (1 - along / (face->area + fabs(along)));
}

static inline NormalSum *sum_at(const FanFinder *finder, uint32_t corner) {
    uint32_t point = finder->points[corner_triangle(corner)].at[corner_place(corner)];
    return &finder->scratch->sums[point % POINTS_PER_BUCKET];
}

static inline void sum_add(NormalSum *sum, Quad normal, float weight, uint32_t group) {
    sum->weighted += normal * weight;
    sum->low = quad_min(sum->low, normal);
    sum->high = quad_max(sum->high, normal);
    sum->groups_or |= group;
    sum->groups_and &= group;
}

/* Some files list their faces in no order at all. */
__attribute__((always_inline)) static inline void
prefetch_face(const Mesh *mesh, const uint32_t *corner, const uint32_t *end) {
    if (end - corner <= 2 * PREFETCH_DISTANCE)
        return;
    __builtin_prefetch(&mesh->triangles[corner_triangle(corner[2 * PREFETCH_DISTANCE])]);
    const uint32_t *at = mesh->triangles[corner_triangle(corner[PREFETCH_DISTANCE])].at;
    __builtin_prefetch(&mesh->positions[at[0]]);
    __builtin_prefetch(&mesh->positions[at[1]]);
    __builtin_prefetch(&mesh->positions[at[2]]);
}

/* A triangle's corners mostly fall in one bucket, where they stand together. */
static bool sum_corners(FanFinder finder) {
    for (uint32_t p = 0; p < finder.bucket.point_count; p++)
        finder.scratch->sums[p] =
            (NormalSum){.low = {1, 1, 1}, .high = {-1, -1, -1}, .groups_and = UINT32_MAX};
    size_t faces = 0;
    for (const uint32_t *corner = finder.bucket.begin; corner < finder.bucket.end;) {
        if (++faces % FACES_PER_CHECKPOINT == 0 && !job_continues(finder.builder->job))
            return false;
        prefetch_face(&finder.builder->mesh, corner, finder.bucket.end);
        uint32_t triangle = corner_triangle(*corner),
                 group = builder_smoothing(finder.builder, triangle);
        FanFace face = measure_face(&finder.builder->mesh, triangle);
        Quad normal = {face.normal.x, face.normal.y, face.normal.z};
        do {
            NormalSum *sum = sum_at(&finder, *corner);
            sum->count++;
            if (group != SMOOTH_NEVER && face.area > 0)
                sum_add(sum, normal, corner_weight(&finder, &face, *corner), group);
        } while (++corner < finder.bucket.end && corner_triangle(*corner) == triangle);
    }
    return true;
}

static float length_squared(Quad v) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

/* Where no two faces can be a crease apart, their sum is the normal. Returns the number of corners
 * at the other points. */
static uint32_t settle_smooth_points(const FanFinder *finder, Float3 *normals) {
    uint32_t corners_left = 0;
    double cosine = finder->weights ? BROAD_CREASE_COSINE : CREASE_COSINE;
    for (uint32_t p = 0; p < finder->bucket.point_count; p++) {
        NormalSum *sum = &finder->scratch->sums[p];
        Vec3 total = vec3(sum->weighted[0], sum->weighted[1], sum->weighted[2]);
        double length = vec3_length(total);
        bool smooth = length_squared(sum->high - sum->low) < 2 - 2 * cosine &&
                      sum->groups_or == sum->groups_and && length > FLT_MIN;
        normals[p] = float3(smooth ? vec3_scale(total, 1 / length) : vec3(0, 0, 1));
        bool done = smooth || sum->groups_or == SMOOTH_NEVER;
        sum->next_sorted = done ? NO_INDEX : corners_left;
        corners_left += done ? 0 : sum->count;
    }
    return corners_left;
}

/* The dot products at an edge's two ends add up to its length squared. */
static float breadth_across(const FanFinder *finder, const FanFace *face, uint32_t from,
                            uint32_t to) {
    if (!finder->weights)
        return 0;
    return (float)(face->area /
                   (sqrt(face->along[from] + face->along[to]) * finder->largest_circle));
}

static bool gather_ring(const FanFinder *finder, const uint32_t *corners, uint32_t count,
                        OneRing *ring) {
    if (!list_reserve(finder->builder->job, &ring->wedges, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!ring_continues(finder->builder->job, i))
            return false;
        uint32_t triangle = corner_triangle(corners[i]), place = corner_place(corners[i]);
        const uint32_t *points = finder->points[triangle].at;
        FanFace face = measure_face(&finder->builder->mesh, triangle);
        Wedge *wedge = &ring->wedges.items[ring->wedges.count];
        wedge->normal = face.normal;
        wedge->weight = corner_weight(finder, &face, corners[i]);
        wedge->breadth[0] = breadth_across(finder, &face, place, (place + 1) % 3);
        wedge->breadth[1] = breadth_across(finder, &face, place, (place + 2) % 3);
        wedge->group = builder_smoothing(finder->builder, triangle);
        wedge->rim[0] = points[(place + 1) % 3];
        wedge->rim[1] = points[(place + 2) % 3];
        wedge->corner = corners[i];
        wedge->extra = NO_INDEX;
        ring->wedges.count += wedge->group != SMOOTH_NEVER && face.area > 0;
    }
    return true;
}

/* The first wedge's fan takes the point's own normal, and every other gets an extra one. */
static bool record_fans(Job *job, const OneRing *ring, Float3 *own_normal, Extras *extras) {
    Wedge *wedges = ring->wedges.items;
    uint32_t own_fan = ring->fans.items[0].parent;
    *own_normal = float3(wedges[own_fan].fan_normal);
    for (size_t i = 0; i < ring->wedges.count; i++) {
        if (!ring_continues(job, i))
            return false;
        const Wedge *wedge = &wedges[i];
        if (ring->fans.items[i].parent == own_fan && !wedge->alone)
            continue;
        Wedge *fan = &wedges[ring->fans.items[i].parent];
        uint32_t unshared = NO_INDEX, *extra = wedge->alone ? &unshared : &fan->extra;
        if (*extra == NO_INDEX) {
            *extra = extras->normals.count;
            Vec3 normal = wedge->alone ? wedge->normal : fan->fan_normal;
            if (!list_push(job, &extras->normals, float3(normal)))
                return false;
        }
        if (!list_push(job, &extras->corners, (SplitCorner){wedge->corner, *extra}))
            return false;
    }
    return true;
}

static bool split_creased_points(const FanFinder *finder, Float3 *normals, Extras *extras) {
    Job *job = finder->builder->job;
    uint32_t *sorted = finder->scratch->sorted.items;
    for (const uint32_t *corner = finder->bucket.begin; corner < finder->bucket.end; corner++) {
        NormalSum *sum = sum_at(finder, *corner);
        if (sum->next_sorted != NO_INDEX)
            sorted[sum->next_sorted++] = *corner;
    }
    OneRing *ring = &finder->scratch->ring;
    for (uint32_t p = 0; p < finder->bucket.point_count; p++) {
        const NormalSum *sum = &finder->scratch->sums[p];
        if (sum->next_sorted == NO_INDEX)
            continue;
        ring->wedges.count = 0;
        if (!gather_ring(finder, sorted + sum->next_sorted - sum->count, sum->count, ring) ||
            !ring_split(job, ring) || !record_fans(job, ring, &normals[p], extras))
            return false;
    }
    return true;
}

bool fans_find(FanFinder finder, Float3 *normals, Extras *extras) {
    if (!sum_corners(finder))
        return false;
    uint32_t corners_left = settle_smooth_points(&finder, normals);
    return !corners_left ||
           (list_reserve(finder.builder->job, &finder.scratch->sorted, corners_left) &&
            split_creased_points(&finder, normals, extras));
}
