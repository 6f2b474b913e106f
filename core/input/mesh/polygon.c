#include "input/mesh/polygon.h"

#include "input/mesh/builder.h"
#include "input/mesh/ears.h"
#include "input/mesh/twins.h"

typedef struct {
    EarClipper clipper;
    Vec2 outline[MAX_POLYGON_CORNERS];
    Corners cuts[MAX_POLYGON_CORNERS];
    uint32_t indices[MAX_POLYGON_CORNERS];
} Scratch;

typedef struct {
    Job *job;
    Mesh *mesh;
    const bool *continues_fan;
    TwinTable twins;
} Recutting;

/* A polygon, as the triangles (0 1 2), (0 2 3) and so on. */
typedef struct {
    uint32_t first_triangle, corners;
} Polygon;

static uint32_t index_at(const Corners *triangles, Polygon polygon, uint32_t corner) {
    const Corners *fan = triangles + polygon.first_triangle;
    return corner < 2 ? fan[0].at[corner] : fan[corner - 2].at[2];
}

static Vec3 position_at(const Mesh *mesh, Polygon polygon, uint32_t corner) {
    return vec3_from_floats(mesh->positions[index_at(mesh->triangles, polygon, corner)].at);
}

static Vec3 area_vector(Vec3 a, Vec3 b, Vec3 c) {
    return vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
}

/* `cuts` number the polygon's corners, and `indices` has room for one index a corner. */
static void apply_cuts(Mesh *mesh, Polygon polygon, const Corners *cuts, uint32_t *indices) {
    Corners *arrays[] = {mesh->triangles, mesh->uv_corners, mesh->normal_corners,
                         mesh->color_corners};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        if (!arrays[i] || index_at(arrays[i], polygon, 0) == NO_INDEX)
            continue;
        for (uint32_t corner = 0; corner < polygon.corners; corner++)
            indices[corner] = index_at(arrays[i], polygon, corner);
        for (uint32_t t = 0; t + 2 < polygon.corners; t++)
            arrays[i][polygon.first_triangle + t] = corners_through(indices, cuts[t]);
    }
}

/* A quad, flat or not, keeps its first diagonal unless that folds it over. */
static void recut_quad(Mesh *mesh, Polygon quad) {
    Vec3 a = position_at(mesh, quad, 0), b = position_at(mesh, quad, 1);
    Vec3 c = position_at(mesh, quad, 2), d = position_at(mesh, quad, 3);
    double agreement = vec3_dot(area_vector(a, b, c), area_vector(a, c, d));
    if (agreement > 0 || vec3_dot(area_vector(a, b, d), area_vector(b, c, d)) <= agreement)
        return;
    static const Corners other_diagonal[] = {{{0, 1, 3}}, {{1, 2, 3}}};
    uint32_t indices[4];
    apply_cuts(mesh, quad, other_diagonal, indices);
}

/* Drops the axis along which the polygon is seen best, and mirrors it to run counter-clockwise. */
static void flatten(const Mesh *mesh, Polygon polygon, Vec2 *outline) {
    Vec3 first = position_at(mesh, polygon, 0), normal = vec3(0, 0, 0);
    for (uint32_t i = 2; i < polygon.corners; i++)
        normal = vec3_add(normal, area_vector(first, position_at(mesh, polygon, i - 1),
                                              position_at(mesh, polygon, i)));
    int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    axis = fabs(normal.at[axis]) > fabs(normal.z) ? axis : 2;
    int across = (axis + 1) % 3, up = (axis + 2) % 3;
    for (uint32_t i = 0; i < polygon.corners; i++) {
        Vec3 p = position_at(mesh, polygon, i);
        outline[i] = (Vec2){{normal.at[axis] < 0 ? -p.at[across] : p.at[across], p.at[up]}};
    }
}

static bool recut_polygon(const Recutting *recutting, Polygon polygon, Scratch *scratch) {
    flatten(recutting->mesh, polygon, scratch->outline);
    if (outline_is_convex(scratch->outline, polygon.corners))
        return true;
    clip_ears(&scratch->clipper, scratch->outline, polygon.corners, scratch->cuts);
    apply_cuts(recutting->mesh, polygon, scratch->cuts, scratch->indices);
    return job_continues(recutting->job);
}

static uint64_t key_of(const Recutting *recutting, Polygon polygon) {
    const Mesh *mesh = recutting->mesh;
    uint64_t key = 0;
    for (uint32_t i = 0; i < polygon.corners; i++)
        key += twins_corner_key(&recutting->twins,
                                mesh->positions[index_at(mesh->triangles, polygon, i)]);
    return key;
}

static bool comes_before(Vec3 a, Vec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* Bent twins that are cut differently poke through each other. Fans from one corner agree. */
static void start_at_least_corner(Mesh *mesh, Polygon polygon, Scratch *scratch) {
    uint32_t least = 0, count = polygon.corners;
    for (uint32_t i = 1; i < count; i++)
        if (comes_before(position_at(mesh, polygon, i), position_at(mesh, polygon, least)))
            least = i;
    for (uint32_t t = 0; t + 2 < count; t++)
        scratch->cuts[t] = (Corners){{least, (least + t + 1) % count, (least + t + 2) % count}};
    apply_cuts(mesh, polygon, scratch->cuts, scratch->indices);
}

/* The next polygon of more than three corners that starts from `*at` and before `end`. */
static bool next_polygon(const Recutting *recutting, size_t *at, size_t end, Polygon *polygon) {
    const bool *continues = recutting->continues_fan;
    while (*at < end) {
        size_t first = (*at)++;
        while (*at < recutting->mesh->triangle_count && continues[*at])
            ++*at;
        *polygon = (Polygon){(uint32_t)first, (uint32_t)(*at - first + 2)};
        if (!continues[first] && polygon->corners > 3)
            return true;
    }
    return false;
}

static void count_run(void *context, size_t begin, size_t end) {
    Recutting *recutting = context;
    for (Polygon polygon; next_polygon(recutting, &begin, end, &polygon);)
        twins_add(&recutting->twins, key_of(recutting, polygon));
}

static void recut_run(void *context, size_t begin, size_t end) {
    const Recutting *recutting = context;
    Scratch *scratch = NULL;
    for (Polygon polygon; next_polygon(recutting, &begin, end, &polygon);) {
        bool twin = recutting->twins.has_twins &&
                    twins_has_two(&recutting->twins, key_of(recutting, polygon));
        if ((twin || polygon.corners > 4) && !scratch &&
            !(scratch = job_alloc(recutting->job, 1, sizeof *scratch)))
            return;
        if (twin)
            start_at_least_corner(recutting->mesh, polygon, scratch);
        if (polygon.corners == 4)
            recut_quad(recutting->mesh, polygon);
        else if (!recut_polygon(recutting, polygon, scratch))
            return;
    }
    job_free(recutting->job, scratch);
}

bool polygons_recut(Job *job, Mesh *mesh, const bool *continues_fan) {
    Recutting recutting = {job, mesh, .continues_fan = continues_fan};
    bool done = twins_begin(job, mesh->triangle_count / 2, &recutting.twins) &&
                job_parallel_ranges(job, mesh->triangle_count, MESH_RUN, count_run, &recutting) &&
                job_parallel_ranges(job, mesh->triangle_count, MESH_RUN, recut_run, &recutting);
    job_free(job, (const void *)recutting.twins.slots);
    return done;
}
