/* The geometry of the surface where a packet's rays hit it. */
#pragma once

#include "trace/kernel/solid.h"

/* Normals have unit length and face the side that the ray came from. */
typedef struct {
    Vec point;
    Vec geometric_normal;    /* the true surface's normal */
    Vec shading_normal;      /* a mesh's interpolated normal; elsewhere the triangle's */
    Lanes terminator_offset; /* up to the curved surface that its normals suggest */
    Lanes error_bound;       /* a ray that starts this far off the triangle is clear of it */
    Vec edges[2];            /* from a triangle's first corner to the others */
    Ints material;
    Mask entering;
} SurfaceInteraction;

void interaction_at(const World *world, const Ray *ray, const Hit *hit, SurfaceInteraction *si)
    PER_KERNEL(interaction_at);

/* The rest are for some lanes that all hit one object. */

/* A set of coordinates, with their gradients in the world's space. */
UvDerivatives interaction_uv_derivatives(const Object *object, const Hit *hit,
                                         const SurfaceInteraction *si, Mask lanes, uint32_t set)
    PER_KERNEL(interaction_uv_derivatives);

/* Just u and v, as x and y, on triangles. */
Vec interaction_uv(const Object *object, const Hit *hit, Mask lanes, uint32_t set)
    PER_KERNEL(interaction_uv);

/* Sets the lanes of each corner's texel, if the object has vertex colours. */
void interaction_vertex_colors(const Object *object, const Hit *hit, Mask lanes, Ints texels[3])
    PER_KERNEL(interaction_vertex_colors);

/* In the world, and of any length, for a mesh with tangents. `sign` gets their handedness. */
Vec interaction_tangent(const Object *object, const Hit *hit, Mask lanes, Lanes *sign)
    PER_KERNEL(interaction_tangent);

INLINE Vec barycentric_blend(const Vec corners[3], const Hit *hit) {
    return vec_along(vec_along(corners[0], vec_sub(corners[1], corners[0]), hit->u),
                     vec_sub(corners[2], corners[0]), hit->v);
}

/* Where a ray in this direction starts, so as not to hit the surface that it leaves. */
INLINE Vec interaction_spawn_point(const SurfaceInteraction *si, Vec direction) {
    return vec_along(si->point, si->geometric_normal,
                     flip_by(si->error_bound, dot(direction, si->geometric_normal)));
}

/* A smooth mesh's flat triangles would draw their outlines along the edge of its shadow. So where
 * light grazes a triangle, the shadow ray starts on the curved surface instead (Hanika 2021). */
INLINE Vec interaction_shadow_origin(const SurfaceInteraction *si, Vec to_light) {
    Lanes grazing = saturate(nmad(dot(to_light, si->geometric_normal), splat(5), splat(1.5f)));
    return vec_along(vec_along(si->point, si->geometric_normal, si->error_bound),
                     si->shading_normal, si->terminator_offset * grazing);
}
