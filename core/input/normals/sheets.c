#include "input/normals/sheets.h"

#include <float.h>
#include <string.h>

enum { FACES_PER_CHECKPOINT = 1 << 16, PREFETCH_DISTANCE = 12 };

typedef struct {
    const Draft *draft;
    const Corners *points;
    const float *weights;
    Bucket bucket;
    SheetScratch *scratch;
    double area_scale; /* brings the weights of a model of any size within a float's range */
} Finder;

typedef struct {
    Vec3 normal;
    double area;     /* doubled */
    double along[3]; /* at each corner, the dot product of its edges */
} Face;

static inline Face measure_face(const Mesh *mesh, uint32_t triangle) {
    const uint32_t *at = mesh->triangles[triangle].at;
    Vec3 a = vec3_from_floats(mesh->positions[at[0]].at);
    Vec3 ab = vec3_sub(vec3_from_floats(mesh->positions[at[1]].at), a);
    Vec3 ac = vec3_sub(vec3_from_floats(mesh->positions[at[2]].at), a);
    Vec3 cross = vec3_cross(ab, ac);
    double area = vec3_length(cross), along = vec3_dot(ab, ac);
    return (Face){vec3_scale(cross, 1 / area),
                  area,
                  {along, vec3_dot(ab, ab) - along, vec3_dot(ac, ac) - along}};
}

/* The face's size keeps a large one flat beside a narrow fillet, and the corner's angle makes it no
 * matter how a quad was cut. The angle is in quarter turns, and right to five degrees. */
static inline double corner_weight(const Finder *finder, const Face *face, uint32_t corner) {
    double along = face->along[corner_place(corner)];
    double size = finder->weights ? finder->weights[corner_triangle(corner)]
                                  : face->area * finder->area_scale;
    return size * (1 - along / (face->area + fabs(along)));
}

static inline Tally *tally_at(const Finder *finder, uint32_t corner) {
    uint32_t point = finder->points[corner_triangle(corner)].at[corner_place(corner)];
    return &finder->scratch->tallies[point % POINTS_PER_BUCKET];
}

static inline void tally_add(Tally *tally, Float4 normal, float weight, uint32_t group) {
    Float4 low = tally->low, high = tally->high;
    for (int i = 0; i < 4; i++) {
        low[i] = low[i] < normal[i] ? low[i] : normal[i];
        high[i] = high[i] > normal[i] ? high[i] : normal[i];
    }
    tally->sum += normal * weight;
    tally->low = low;
    tally->high = high;
    tally->groups_or |= group;
    tally->groups_and &= group;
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
static bool tally_corners(Finder finder) {
    for (uint32_t p = 0; p < finder.bucket.point_count; p++)
        finder.scratch->tallies[p] =
            (Tally){.low = {1, 1, 1}, .high = {-1, -1, -1}, .groups_and = UINT32_MAX};
    size_t faces = 0;
    for (const uint32_t *corner = finder.bucket.begin; corner < finder.bucket.end;) {
        if (++faces % FACES_PER_CHECKPOINT == 0 && !job_continues(finder.draft->job))
            return false;
        prefetch_face(finder.draft->mesh, corner, finder.bucket.end);
        uint32_t triangle = corner_triangle(*corner), group = draft_group(finder.draft, triangle);
        Face face = measure_face(finder.draft->mesh, triangle);
        Float4 normal = {face.normal.x, face.normal.y, face.normal.z};
        do {
            Tally *tally = tally_at(&finder, *corner);
            tally->count++;
            if (group != SMOOTH_NEVER && face.area > 0)
                tally_add(tally, normal, corner_weight(&finder, &face, *corner), group);
        } while (++corner < finder.bucket.end && corner_triangle(*corner) == triangle);
    }
    return true;
}

static float length_squared(Float4 v) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

/* Where no two faces can be a crease apart, their sum is the normal. Returns the number of corners
 * at the other points. */
static uint32_t settle_smooth_points(const Finder *finder, Float3 *normals) {
    uint32_t corners_left = 0;
    for (uint32_t p = 0; p < finder->bucket.point_count; p++) {
        Tally *tally = &finder->scratch->tallies[p];
        Vec3 sum = vec3(tally->sum[0], tally->sum[1], tally->sum[2]);
        double length = vec3_length(sum);
        bool smooth = length_squared(tally->high - tally->low) < 2 - 2 * CREASE_COSINE &&
                      tally->groups_or == tally->groups_and && length > FLT_MIN;
        normals[p] = float3(smooth ? vec3_scale(sum, 1 / length) : vec3(0, 0, 1));
        bool done = smooth || tally->groups_or == SMOOTH_NEVER;
        tally->next_sorted = done ? NO_INDEX : corners_left;
        corners_left += done ? 0 : tally->count;
    }
    return corners_left;
}

static bool gather_star(const Finder *finder, const uint32_t *corners, uint32_t count, Star *star) {
    if (!list_reserve(finder->draft->job, &star->wedges, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!star_continues(finder->draft->job, i))
            return false;
        uint32_t triangle = corner_triangle(corners[i]), place = corner_place(corners[i]);
        const uint32_t *points = finder->points[triangle].at;
        Face face = measure_face(finder->draft->mesh, triangle);
        Wedge *wedge = &star->wedges.items[star->wedges.count];
        wedge->normal = face.normal;
        wedge->weight = corner_weight(finder, &face, corners[i]);
        wedge->group = draft_group(finder->draft, triangle);
        wedge->rim[0] = points[(place + 1) % 3];
        wedge->rim[1] = points[(place + 2) % 3];
        wedge->corner = corners[i];
        wedge->extra = NO_INDEX;
        star->wedges.count += wedge->group != SMOOTH_NEVER && face.area > 0;
    }
    return true;
}

/* The first wedge's sheet takes the point's own normal, and every other gets an extra one. */
static bool record_sheets(Job *job, const Star *star, Float3 *own_normal, Extras *extras) {
    Wedge *wedges = star->wedges.items;
    uint32_t own_sheet = wedges[0].sheet;
    *own_normal = float3(wedges[own_sheet].sheet_normal);
    for (size_t i = 0; i < star->wedges.count; i++) {
        if (!star_continues(job, i))
            return false;
        const Wedge *wedge = &wedges[i];
        if (wedge->sheet == own_sheet && !wedge->alone)
            continue;
        Wedge *sheet = &wedges[wedge->sheet];
        uint32_t unshared = NO_INDEX, *extra = wedge->alone ? &unshared : &sheet->extra;
        if (*extra == NO_INDEX) {
            *extra = extras->normals.count;
            Vec3 normal = wedge->alone ? wedge->normal : sheet->sheet_normal;
            if (!list_push(job, &extras->normals, float3(normal)))
                return false;
        }
        if (!list_push(job, &extras->patches, (Patch){wedge->corner, *extra}))
            return false;
    }
    return true;
}

static bool split_creased_points(const Finder *finder, Float3 *normals, Extras *extras) {
    Job *job = finder->draft->job;
    uint32_t *sorted = finder->scratch->sorted.items;
    for (const uint32_t *corner = finder->bucket.begin; corner < finder->bucket.end; corner++) {
        Tally *tally = tally_at(finder, *corner);
        if (tally->next_sorted != NO_INDEX)
            sorted[tally->next_sorted++] = *corner;
    }
    Star *star = &finder->scratch->star;
    for (uint32_t p = 0; p < finder->bucket.point_count; p++) {
        const Tally *tally = &finder->scratch->tallies[p];
        if (tally->next_sorted == NO_INDEX)
            continue;
        star->wedges.count = 0;
        if (!gather_star(finder, sorted + tally->next_sorted - tally->count, tally->count, star) ||
            !star_split(job, star) || !record_sheets(job, star, &normals[p], extras))
            return false;
    }
    return true;
}

bool sheets_find(Surface surface, Bucket bucket, SheetScratch *scratch, Float3 *normals,
                 Extras *extras) {
    const Draft *draft = surface.draft;
    Vec3 size = bounds_size(draft->mesh->bounds);
    Finder finder = {draft,  surface.points, surface.weights,
                     bucket, scratch,        1 / (vec3_dot(size, size) + DBL_MIN)};
    if (!tally_corners(finder))
        return false;
    uint32_t corners_left = settle_smooth_points(&finder, normals);
    return !corners_left || (list_reserve(draft->job, &scratch->sorted, corners_left) &&
                             split_creased_points(&finder, normals, extras));
}

void sheet_scratch_begin(SheetScratch *scratch) {
    memset(scratch, 0, offsetof(SheetScratch, tallies));
}

void sheet_scratch_free(Job *job, SheetScratch *scratch) {
    job_free(job, scratch->sorted.items);
    star_free(job, &scratch->star);
}
