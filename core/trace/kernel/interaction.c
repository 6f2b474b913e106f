#include "trace/kernel/interaction.h"

#include "trace/kernel/cube.h"
#include "trace/kernel/cylinder.h"
#include "trace/kernel/sphere.h"

/* A hit lies off the true surface by less than this share of the numbers that led to it. */
static const float HIT_ERROR = 0x1p-19f;

/* What the objects of a packet add, each in its own lanes. */
typedef struct {
    Vec outward; /* of any length */
    Vec arm;     /* from the point that the shape's test measured from */
    Vec corner_normals[3];
    Mask smooth;
} Gathered;

/* From the origin of the object's own space, in the world's axes. */
INLINE Vec from_center(const Object *object, Vec point) {
    Vec arm = vec_sub(point, vec_splat(&object->anchor));
    return object->geometry == GEOMETRY_SPHERE ? vec_add(arm, vec_splat(&object->radius)) : arm;
}

INLINE Vec own_point(const Object *object, Vec point) {
    return times_rows(object->to_local, from_center(object, point));
}

INLINE Vec solid_normal(const Object *object, Vec point, Lanes face) {
    if (object->geometry == GEOMETRY_SPHERE)
        return from_center(object, point);
    Vec own = own_point(object, point);
    return times_transposed(object->to_local, object->geometry == GEOMETRY_ELLIPSOID ? own
                                              : object->geometry == GEOMETRY_CUBE
                                                  ? cube_normal(face)
                                              : object->geometry == GEOMETRY_CYLINDER
                                                  ? cylinder_normal(own, object->taper, face)
                                                  : square_normal());
}

INLINE void gather_normals(const Object *object, uint32_t primitive, Mask lanes, Gathered *found) {
    const Mesh *mesh = object->mesh;
    if (!mesh || !mesh->normals)
        return;
    const uint32_t *corners = mesh->normal_corners[primitive].at;
    if (corners[0] == NO_INDEX)
        return;
    found->smooth |= lanes;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        found->corner_normals[i] =
            vec_pick(lanes, vec_splat(&mesh->normals[corners[i]]), found->corner_normals[i]);
}

/* From a triangle's first corner to another, in the object's own space. */
INLINE Vec edge_of(const Object *object, uint32_t triangle, int corner) {
    if (!object->mesh) {
        Float3 edge =
            float3(vec3_sub(object->triangle->corners[corner], object->triangle->corners[0]));
        return vec_splat(&edge);
    }
    const uint32_t *corners = object->mesh->triangles[triangle].at;
    return vec_sub(vec_splat(&object->mesh->positions[corners[corner]]),
                   vec_splat(&object->mesh->positions[corners[0]]));
}

INLINE void gather_triangles(const Object *object, const Hit *hit, Mask lanes, Gathered *found,
                             SurfaceInteraction *si) {
    Vec ab = vec_of(ZERO), ac = ab;
    for (Mask rest = lanes; any(rest);) {
        uint32_t triangle;
        Mask alike = next_unique(&rest, &hit->primitive, &triangle);
        ab = vec_pick(alike, edge_of(object, triangle, 1), ab);
        ac = vec_pick(alike, edge_of(object, triangle, 2), ac);
        si->material =
            pick_int(alike, splat_int((int32_t)object_material(object, triangle)), si->material);
        gather_normals(object, triangle, alike, found);
    }
    ab = times_rows(object->to_world, ab);
    ac = times_rows(object->to_world, ac);
    for (int i = 0; object->turned && i < 3; i++)
        found->corner_normals[i] =
            vec_pick(lanes, times_transposed(object->to_local, found->corner_normals[i]),
                     found->corner_normals[i]);
    si->edges[0] = vec_pick(lanes, ab, si->edges[0]);
    si->edges[1] = vec_pick(lanes, ac, si->edges[1]);
    Vec outward = precise_cross(ab, ac);
    found->outward =
        vec_pick(lanes, vec_flip_by(outward, splat(object->mirrored ? -1 : 1)), found->outward);
}

/* Hanika's "Hacking the Shadow Terminator" (2021) takes the mean distance up to the corners'
 * tangent planes. The curved surface lies halfway there, and going farther could pass a wall. */
INLINE void round_off(SurfaceInteraction *si, const Hit *hit, const Gathered *found) {
    Vec from_first = vec_along(vec_scale(si->edges[0], hit->u), si->edges[1], hit->v);
    Vec normals[3];
    Lanes depths[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Vec from_corner = i ? vec_sub(from_first, si->edges[i - 1]) : from_first;
        normals[i] = vec_flip_by(found->corner_normals[i],
                                 dot(found->corner_normals[i], si->geometric_normal));
        depths[i] = max(-dot(from_corner, normals[i]), ZERO);
    }
    Vec normal = barycentric_blend(normals, hit);
    Lanes scale = 1 / length(normal);
    Lanes depth = mad(depths[2] - depths[0], hit->v, mix(depths[0], depths[1], hit->u));
    Mask smooth = found->smooth & positive(dot(normal, si->geometric_normal));
    si->shading_normal = vec_pick(smooth, vec_scale(normal, scale), si->shading_normal);
    si->terminator_offset = pick(smooth, depth * scale / 2, ZERO);
}

void interaction_at(const World *world, const Ray *ray, const Hit *hit, SurfaceInteraction *si) {
    Vec point = vec_along(ray->origin, ray->direction, hit->distance), none = vec_of(ZERO);
    Gathered found = {none, none, {none, none, none}, NO_LANES};
    si->material = splat_int(0);
    si->edges[0] = si->edges[1] = none;
    for (Mask rest = hit->found; any(rest);) {
        uint32_t index;
        Mask lanes = next_unique(&rest, &hit->object, &index);
        const Object *object = &world->objects[index];
        found.arm = vec_pick(lanes, vec_sub(point, vec_splat(&object->anchor)), found.arm);
        if (object->geometry <= GEOMETRY_INSTANCE) {
            gather_triangles(object, hit, lanes, &found, si);
        } else {
            found.outward = vec_pick(lanes, solid_normal(object, point, hit->u), found.outward);
            si->material = pick_int(lanes, splat_int((int32_t)object->material), si->material);
        }
    }
    Lanes slope = dot(ray->direction, found.outward);
    Vec geometric_normal = vec_flip_by(unit(found.outward), -slope);
    Vec spread = vec_add(vec_abs(found.arm), vec_add(vec_abs(si->edges[0]), vec_abs(si->edges[1])));
    Lanes magnitude =
        vec_greatest(vec_abs(point)) + hit->distance + dot(vec_abs(geometric_normal), spread) / 4;
    si->point = point;
    si->geometric_normal = si->shading_normal = geometric_normal;
    si->terminator_offset = ZERO;
    si->error_bound = magnitude * HIT_ERROR;
    si->entering = negative(slope);
    if (any(found.smooth))
        round_off(si, hit, &found);
}

/* A lone triangle's map coordinates are its weights; a mesh's without any are 0. */
static void gather_uvs(const Object *object, const Hit *hit, Mask lanes, uint32_t set, Vec uvs[3]) {
    const Mesh *mesh = object->mesh;
    const Uv *stored = !mesh ? NULL : set && mesh->second_uvs ? mesh->second_uvs : mesh->uvs;
    uvs[0] = vec_of(ZERO);
    uvs[1] = vec_xyz(!mesh, 0, 0);
    uvs[2] = vec_xyz(0, !mesh, 0);
    while (stored && any(lanes)) {
        uint32_t primitive;
        Mask alike = next_unique(&lanes, &hit->primitive, &primitive);
        const uint32_t *corners = mesh->uv_corners[primitive].at;
        if (corners[0] == NO_INDEX)
            continue;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            uvs[i].x = pick(alike, splat(stored[corners[i]].u), uvs[i].x);
            uvs[i].y = pick(alike, splat(stored[corners[i]].v), uvs[i].y);
        }
    }
}

Vec interaction_uv(const Object *object, const Hit *hit, Mask lanes, uint32_t set) {
    Vec uvs[3];
    gather_uvs(object, hit, lanes, set, uvs);
    return barycentric_blend(uvs, hit);
}

static UvDerivatives triangle_uv(const Object *object, const Hit *hit, const SurfaceInteraction *si,
                                 Mask lanes, uint32_t set) {
    Vec uvs[3];
    gather_uvs(object, hit, lanes, set, uvs);
    Vec to_b = cross(si->edges[1], si->geometric_normal),
        to_c = cross(si->geometric_normal, si->edges[0]);
    Lanes scale = 1 / dot(to_b, si->edges[0]);
    Vec step_b = vec_scale(vec_sub(uvs[1], uvs[0]), scale);
    Vec step_c = vec_scale(vec_sub(uvs[2], uvs[0]), scale);
    Vec uv = barycentric_blend(uvs, hit);
    return (UvDerivatives){uv.x, uv.y, vec_along(vec_scale(to_b, step_b.x), to_c, step_c.x),
                           vec_along(vec_scale(to_b, step_b.y), to_c, step_c.y)};
}

UvDerivatives interaction_uv_derivatives(const Object *object, const Hit *hit,
                                         const SurfaceInteraction *si, Mask lanes, uint32_t set) {
    if (object->geometry <= GEOMETRY_INSTANCE)
        return triangle_uv(object, hit, si, lanes, set);
    Vec own = own_point(object, si->point);
    UvDerivatives mapping = object->geometry <= GEOMETRY_ELLIPSOID  ? sphere_uv(own)
                            : object->geometry == GEOMETRY_CYLINDER ? cylinder_uv(own, hit->u)
                            : object->geometry == GEOMETRY_CUBE     ? cube_uv(own, hit->u)
                                                                    : square_uv(own);
    mapping.u_gradient = times_transposed(object->to_local, mapping.u_gradient);
    mapping.v_gradient = times_transposed(object->to_local, mapping.v_gradient);
    return mapping;
}

void interaction_vertex_colors(const Object *object, const Hit *hit, Mask lanes, Ints texels[3]) {
    const Mesh *mesh = object->mesh;
    while (mesh && mesh->colors && any(lanes)) {
        uint32_t triangle;
        Mask alike = next_unique(&lanes, &hit->primitive, &triangle);
        const uint32_t *corners =
            (mesh->color_corners ? mesh->color_corners : mesh->triangles)[triangle].at;
        for (int i = 0; i < 3 && corners[0] != NO_INDEX; i++)
            texels[i] = pick_int(alike, splat_int((int32_t)mesh->colors[corners[i]]), texels[i]);
    }
}

Vec interaction_tangent(const Object *object, const Hit *hit, Mask lanes, Lanes *sign) {
    const Mesh *mesh = object->mesh;
    Vec tangents[3] = {vec_of(ZERO), vec_of(ZERO), vec_of(ZERO)};
    *sign = ONE;
    while (any(lanes)) {
        uint32_t triangle;
        Mask alike = next_unique(&lanes, &hit->primitive, &triangle);
        const uint32_t *corners = mesh->normal_corners[triangle].at;
        if (corners[0] == NO_INDEX)
            continue;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            tangents[i] = vec_pick(alike, vec_of_quad(&mesh->tangents[corners[i]]), tangents[i]);
        *sign = pick(alike, splat(mesh->tangents[corners[0]][3]), *sign);
    }
    *sign = object->mirrored ? -*sign : *sign;
    return times_rows(object->to_world, barycentric_blend(tangents, hit));
}
