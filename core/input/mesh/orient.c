#include "input/mesh/orient.h"

#include <stdlib.h>

#include "input/mesh/builder.h"
#include "input/mesh/shells.h"

typedef struct {
    uint32_t medium;
    Bounds bounds;
    Vec3 point;    /* on its surface */
    double volume; /* six times, and negative if the triangle that names it faces inwards */
    bool hollow;
} Solid;

typedef struct {
    Job *job;
    Mesh *mesh;
    FaceLink *faces;
    uint32_t *solid_of; /* for the triangle that names a shell: an index in `solids`, or NO_INDEX */
    LIST(Solid) solids;
} Orienting;

/* All is measured along skewed axes, so that rays along z meet no edge and solids in a row differ
 * in x. The skew keeps handedness. */
static void skewed_corners(const Mesh *mesh, uint32_t triangle, Vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        const float *p = mesh->positions[mesh->triangles[triangle].at[i]].at;
        corners[i] = vec3(p[0] + 0.3183 * p[1] + 0.5772 * p[2], p[1] + 0.2718 * p[2], p[2]);
    }
}

static Solid *solid_at(const Orienting *orienting, uint32_t triangle) {
    uint32_t index = orienting->solid_of[orienting->faces[triangle].parent];
    return index == NO_INDEX ? NULL : &orienting->solids.items[index];
}

static bool find_solids(Orienting *orienting, const uint32_t *media) {
    for (uint32_t t = 0; t < orienting->mesh->triangle_count; t++) {
        uint32_t shell = orienting->faces[t].parent;
        if (media[t] == NO_INDEX || orienting->faces[shell].marked || solid_at(orienting, t))
            continue;
        Vec3 c[3];
        skewed_corners(orienting->mesh, t, c);
        Solid solid = {media[t], bounds_empty(),
                       .point = vec3_scale(vec3_add(vec3_add(c[0], c[1]), c[2]), 1.0 / 3)};
        orienting->solid_of[shell] = (uint32_t)orienting->solids.count;
        if (!list_push(orienting->job, &orienting->solids, solid))
            return false;
    }
    return true;
}

static void measure_solids(const Orienting *orienting) {
    for (uint32_t t = 0; t < orienting->mesh->triangle_count; t++) {
        Solid *solid = solid_at(orienting, t);
        if (!solid)
            continue;
        Vec3 c[3];
        skewed_corners(orienting->mesh, t, c);
        for (int i = 0; i < 3; i++) {
            solid->bounds = bounds_with(solid->bounds, c[i]);
            c[i] = vec3_sub(c[i], solid->point);
        }
        double volume = vec3_dot(c[0], vec3_cross(c[1], c[2]));
        solid->volume += orienting->faces[t].reversed ? -volume : volume;
    }
}

static bool may_enclose(const Solid *outer, const Solid *inner) {
    bool encloses = outer->medium == inner->medium;
    for (int axis = 0; axis < 3; axis++)
        encloses &= outer->bounds.low.at[axis] < inner->bounds.low.at[axis] &&
                    outer->bounds.high.at[axis] > inner->bounds.high.at[axis];
    return encloses;
}

/* Whether the ray from the point along +z meets the triangle. */
static bool lies_above(const Vec3 corners[3], Vec3 point) {
    double weights[3], height = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 a = vec3_sub(corners[(i + 1) % 3], point), b = vec3_sub(corners[(i + 2) % 3], point);
        weights[i] = a.x * b.y - a.y * b.x;
        height += weights[i] * (corners[i].z - point.z);
    }
    bool positive = weights[0] > 0;
    return (weights[1] > 0) == positive && (weights[2] > 0) == positive &&
           (positive ? height > 0 : height < 0);
}

static int compare_points(const void *a, const void *b) {
    double left = (*(Solid *const *)a)->point.x, right = (*(Solid *const *)b)->point.x;
    return (left > right) - (left < right);
}

static size_t first_from(Solid *const *sorted, size_t count, double x) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (sorted[middle]->point.x < x)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* A ray from a solid's point crosses each solid around it an odd number of times, and any other an
 * even number. So each triangle toggles the solids whose rays it meets. */
static bool find_hollows(const Orienting *orienting) {
    size_t count = orienting->solids.count;
    Solid **sorted = job_alloc(orienting->job, count, sizeof(Solid *));
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &orienting->solids.items[i];
    qsort(sorted, count, sizeof(Solid *), compare_points);
    for (uint32_t t = 0; t < orienting->mesh->triangle_count; t++) {
        const Solid *outer = solid_at(orienting, t);
        if (t % 256 == 0 && !job_continues(orienting->job))
            return false;
        if (!outer)
            continue;
        Vec3 c[3];
        skewed_corners(orienting->mesh, t, c);
        Bounds box = bounds_with(bounds_with((Bounds){c[0], c[0]}, c[1]), c[2]);
        for (size_t i = first_from(sorted, count, box.low.x);
             i < count && sorted[i]->point.x <= box.high.x; i++)
            if (may_enclose(outer, sorted[i]) && lies_above(c, sorted[i]->point))
                sorted[i]->hollow ^= true;
    }
    job_free(orienting->job, sorted);
    return true;
}

static void turn_over(Mesh *mesh, uint32_t triangle) {
    Corners *arrays[] = {mesh->triangles, mesh->normal_corners, mesh->uv_corners,
                         mesh->color_corners};
    Corners
        turned[COUNT_OF(arrays)]; /* all are read first, as the arrays may be one and the same */
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        turned[i] = arrays[i] ? arrays[i][triangle] : (Corners){0};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (arrays[i])
            arrays[i][triangle] = (Corners){{turned[i].at[0], turned[i].at[2], turned[i].at[1]}};
}

bool orient_shells(Job *job, Mesh *mesh, const uint32_t *media) {
    Orienting orienting = {job, mesh, .faces = shells_find(job, mesh, media)};
    if (!orienting.faces ||
        !(orienting.solid_of = job_alloc(job, mesh->triangle_count, sizeof(uint32_t))))
        return false;
    memset(orienting.solid_of, 0xff, mesh->triangle_count * sizeof(uint32_t));
    if (!find_solids(&orienting, media))
        return false;
    measure_solids(&orienting);
    if (orienting.solids.count > 1 && !find_hollows(&orienting))
        return false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const Solid *solid = solid_at(&orienting, t);
        if (solid && (orienting.faces[t].reversed ^ (solid->volume < 0) ^ solid->hollow))
            turn_over(mesh, t);
    }
    job_free(job, orienting.faces);
    job_free(job, orienting.solid_of);
    job_free(job, orienting.solids.items);
    return true;
}
