#include "scene/extent.h"

#include "base/pool.h"
#include "base/quad.h"

enum {
    STEPS_A_CHECKPOINT = 1 << 14,
    EXTREMES = 256, /* they reach to within 1% of the hull */
    MANY_COPIES = EXTREMES / DIRECTIONS_AT_ONCE,
};

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double box_support(Bounds box, Vec3 d) {
    double support = 0;
    for (int axis = 0; axis < 3; axis++)
        support += greater(box.low.at[axis] * d.at[axis], box.high.at[axis] * d.at[axis]);
    return support;
}

/* The shape's support function in its own space. A mesh counts as its box. */
static double local_support(const Scene *scene, const Shape *shape, Vec3 d) {
    switch (shape->kind) {
    case SHAPE_SPHERE:
        return vec3_length(d);
    case SHAPE_SQUARE:
        return fabs(d.x) + fabs(d.y);
    case SHAPE_CUBE:
        return fabs(d.x) + fabs(d.y) + fabs(d.z);
    case SHAPE_CYLINDER: {
        double rim = sqrt(d.x * d.x + d.y * d.y);
        return greater(rim, shape->taper * rim + d.z);
    }
    case SHAPE_TRIANGLE: {
        const Vec3 *corners = scene->triangles.items[shape->triangle].corners;
        return greater(greater(vec3_dot(corners[0], d), vec3_dot(corners[1], d)),
                       vec3_dot(corners[2], d));
    }
    case SHAPE_MESH:
        return box_support(scene->meshes.items[shape->mesh].bounds, d);
    case SHAPE_PLANE:
        break;
    }
    return -INFINITY;
}

Bounds shape_bounds(const Scene *scene, const Shape *shape) {
    Bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        Vec3 row = shape->to_world.rows[axis];
        double shift = shape->to_world.shift.at[axis];
        bounds.low.at[axis] = shift - local_support(scene, shape, vec3_scale(row, -1));
        bounds.high.at[axis] = shift + local_support(scene, shape, row);
    }
    return bounds;
}

/* Replaces each reach of the mesh's box with that of its vertices. */
static bool mesh_support(Job *job, const Mesh *mesh, const Vec3 *directions, double *support) {
    Quad along[3], best = quad_all(-INFINITY);
    for (int i = 0; i < DIRECTIONS_AT_ONCE; i++)
        for (int axis = 0; axis < 3; axis++)
            along[axis][i] = (float)vec3_unit(directions[i]).at[axis];
    const Quad x = along[0], y = along[1], z = along[2];
    const Float3 *positions = mesh->extremes ? mesh->extremes : mesh->positions;
    size_t count = mesh->extremes ? EXTREMES : mesh->position_count;
    for (size_t next = 0; next < count;) {
        if (!job_continues(job))
            return false;
        const Float3 *p = positions + next;
        next += count - next < STEPS_A_CHECKPOINT ? count - next : STEPS_A_CHECKPOINT;
        for (const Float3 *end = positions + next; p < end; p++)
            best = quad_max(best, x * p->at[0] + y * p->at[1] + z * p->at[2]);
    }
    for (int i = 0; i < DIRECTIONS_AT_ONCE; i++)
        support[i] = best[i] * vec3_length(directions[i]) + vec3_dot(mesh->origin, directions[i]);
    return true;
}

static bool lies_within(Bounds outer, Bounds inner) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &=
            inner.low.at[axis] >= outer.low.at[axis] && inner.high.at[axis] <= outer.high.at[axis];
    return within;
}

static bool has_specks(const Scene *scene, const Shape *shape) {
    return scene->has_specks && !lies_within(scene->body, shape_bounds(scene, shape));
}

/* Extends the support by those of a mesh's vertices that belong to the body. */
static bool body_support(Job *job, const Scene *scene, const Shape *shape, Vec3 from,
                         const Vec3 *directions, double *support) {
    const Mesh *mesh = &scene->meshes.items[shape->mesh];
    for (size_t v = 0; v < mesh->position_count; v++) {
        if (v % STEPS_A_CHECKPOINT == 0 && !job_continues(job))
            return false;
        Vec3 point = affine_point(&shape->to_world,
                                  vec3_add(mesh->origin, vec3_from_floats(mesh->positions[v].at)));
        if (lies_within(scene->body, (Bounds){point, point}))
            for (int i = 0; i < DIRECTIONS_AT_ONCE; i++)
                support[i] = greater(support[i], vec3_dot(vec3_sub(point, from), directions[i]));
    }
    return true;
}

static bool extend_support(Job *job, const Scene *scene, const Shape *shape, Vec3 from,
                           const Vec3 *directions, double *support) {
    if (has_specks(scene, shape))
        return body_support(job, scene, shape, from, directions, support);
    Vec3 local[DIRECTIONS_AT_ONCE];
    double shift[DIRECTIONS_AT_ONCE], own[DIRECTIONS_AT_ONCE];
    bool may_extend = false;
    for (int i = 0; i < DIRECTIONS_AT_ONCE; i++) {
        local[i] = affine_transposed(&shape->to_world, directions[i]);
        shift[i] = vec3_dot(vec3_sub(shape->to_world.shift, from), directions[i]);
        own[i] = local_support(scene, shape, local[i]);
        may_extend |= shift[i] + own[i] > support[i];
    }
    if (may_extend && shape->kind == SHAPE_MESH &&
        !mesh_support(job, &scene->meshes.items[shape->mesh], local, own))
        return false;
    for (int i = 0; i < DIRECTIONS_AT_ONCE; i++)
        support[i] = greater(support[i], shift[i] + own[i]);
    return true;
}

bool scene_support(Job *job, const Scene *scene, Vec3 from,
                   const Vec3 directions[DIRECTIONS_AT_ONCE], double support[DIRECTIONS_AT_ONCE]) {
    for (int i = 0; i < DIRECTIONS_AT_ONCE; i++)
        support[i] = -INFINITY;
    for (size_t i = 0; i < scene->shapes.count; i++)
        if ((i % STEPS_A_CHECKPOINT == 0 && !job_continues(job)) ||
            !extend_support(job, scene, &scene->shapes.items[i], from, directions, support))
            return false;
    return true;
}

/* Along a rotated axis, a mesh's box reaches farther than the mesh. */
static bool tighten(Job *job, const Scene *scene, const Shape *shape, int axis, Bounds *bounds) {
    Vec3 row = shape->to_world.rows[axis], back = vec3_scale(row, -1);
    if (shape->kind != SHAPE_MESH || (row.x != 0) + (row.y != 0) + (row.z != 0) == 1)
        return true;
    double support[DIRECTIONS_AT_ONCE];
    if (!mesh_support(job, &scene->meshes.items[shape->mesh], (Vec3[]){back, row, back, row},
                      support))
        return false;
    bounds->low.at[axis] = shape->to_world.shift.at[axis] - support[0];
    bounds->high.at[axis] = shape->to_world.shift.at[axis] + support[1];
    return true;
}

/* The farthest positions in four directions of a Fibonacci lattice, squeezed as the mesh is. */
static void find_extremes(void *context, size_t group, size_t worker) {
    (void)worker;
    const Mesh *mesh = context;
    Vec3 size = bounds_size(mesh->bounds);
    Quad along[3], best = quad_all(-INFINITY);
    for (int i = 0; i < DIRECTIONS_AT_ONCE; i++) {
        Vec3 direction = vec3_on_sphere(group * DIRECTIONS_AT_ONCE + (size_t)i, EXTREMES);
        for (int axis = 0; axis < 3; axis++)
            along[axis][i] = (float)(direction.at[axis] / fmax(size.at[axis], 1e-20));
    }
    QuadBits farthest = {0};
    for (int32_t i = 0; i < (int32_t)mesh->position_count; i++) {
        const float *p = mesh->positions[i].at;
        Quad distance = along[0] * p[0] + along[1] * p[1] + along[2] * p[2];
        farthest ^= (farthest ^ i) & (distance > best);
        best = quad_max(best, distance);
    }
    for (size_t i = 0; i < DIRECTIONS_AT_ONCE; i++)
        mesh->extremes[group * DIRECTIONS_AT_ONCE + i] = mesh->positions[farthest[i]];
}

bool scene_simplify_hulls(Job *job, Scene *scene) {
    uint32_t *copies = job_calloc(job, scene->meshes.count, sizeof *copies);
    for (size_t i = 0; copies && scene->meshes.count && i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        if (shape->kind != SHAPE_MESH || ++copies[shape->mesh] != MANY_COPIES)
            continue;
        Mesh *mesh = &scene->meshes.items[shape->mesh];
        if (mesh->position_count > 2 * EXTREMES &&
            !((mesh->extremes = job_alloc(job, EXTREMES, sizeof(Float3))) &&
              job_parallel(job, EXTREMES / DIRECTIONS_AT_ONCE, find_extremes, mesh)))
            return false;
    }
    job_free(job, copies);
    return copies != NULL;
}

static bool body_bounds(Job *job, const Scene *scene, Bounds *bounds) {
    for (int axis = 0; axis < 3; axis++) {
        Vec3 way = vec3(axis == 0, axis == 1, axis == 2), back = vec3_scale(way, -1);
        double support[DIRECTIONS_AT_ONCE];
        if (!scene_support(job, scene, vec3(0, 0, 0), (Vec3[]){back, way, back, way}, support))
            return false;
        bounds->low.at[axis] = -support[0];
        bounds->high.at[axis] = support[1];
    }
    return true;
}

bool scene_bounds(Job *job, const Scene *scene, Bounds *bounds) {
    if (scene->has_specks)
        return body_bounds(job, scene, bounds);
    *bounds = bounds_empty();
    for (size_t i = 0; i < scene->shapes.count; i++) {
        if (i % STEPS_A_CHECKPOINT == 0 && !job_continues(job))
            return false;
        const Shape *shape = &scene->shapes.items[i];
        Bounds own = shape_bounds(scene, shape);
        for (int axis = 0; axis < 3; axis++)
            if (!tighten(job, scene, shape, axis, &own))
                return false;
        *bounds = bounds_join(*bounds, own);
    }
    return true;
}
