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
    Mask entering;
} SurfaceInteraction;

/* What only the look-up of materials and maps needs. */
typedef struct {
    Ints material;
    Vec edges[2]; /* from a triangle's first corner to the others */
} Whereabouts;

void interaction_at(const World *world, const Ray *ray, const Hit *hit, SurfaceInteraction *si,
                    Whereabouts *where) PER_KERNEL(interaction_at);

/* The chart, in the world's space, of some lanes that all hit this object. */
UvDerivatives interaction_uv_derivatives(const Object *object, const Hit *hit,
                                         const SurfaceInteraction *si, const Whereabouts *where,
                                         Mask lanes) PER_KERNEL(interaction_uv_derivatives);

/* Just u and v, as x and y, of lanes that hit triangles of this object. */
Vec interaction_uv(const Object *object, const Hit *hit, Mask lanes) PER_KERNEL(interaction_uv);

/* The same for vertex colours, as stored, of a mesh that has them. The lanes of triangles without
 * them are taken out of `painted`. */
Rgb interaction_vertex_color(const Object *object, const Hit *hit, Mask *painted)
    PER_KERNEL(interaction_vertex_color);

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
