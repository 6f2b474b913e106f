/* The geometry of the surface where a packet's rays hit it. */
#pragma once

#include "trace/kernel/solid.h"

/* Normals have unit length and face the side that the ray came from. */
typedef struct {
    Vec point;
    Vec facet;    /* the true surface's normal */
    Vec smooth;   /* a mesh's interpolated normal; elsewhere the facet's */
    Lanes depth;  /* of the facet, under the curved surface that its normals suggest */
    Lanes margin; /* a ray that starts this far off the facet is clear of it */
    Mask entering;
} Spot;

/* What only the look-up of materials and maps needs. */
typedef struct {
    Ints material;
    Vec edges[2]; /* from a triangle's first corner to the others */
} Whereabouts;

void spot_find(const World *world, const Ray *ray, const Hit *hit, Spot *spot, Whereabouts *where)
    PER_KERNEL(spot_find);

/* The chart, in the world's space, of some lanes that all hit this object. */
Chart spot_chart(const Object *object, const Hit *hit, const Spot *spot, const Whereabouts *where,
                 Mask lanes) PER_KERNEL(spot_chart);

/* Just u and v, as x and y, of lanes that hit triangles of this object. */
Vec spot_uv(const Object *object, const Hit *hit, Mask lanes) PER_KERNEL(spot_uv);

/* The same for vertex colours, as stored, of a mesh that has them. The lanes of triangles without
 * them are taken out of `painted`. */
Rgb spot_paint(const Object *object, const Hit *hit, Mask *painted) PER_KERNEL(spot_paint);

/* Where a ray in this direction starts, so as not to hit the surface that it leaves. */
INLINE Vec spot_departure(const Spot *spot, Vec direction) {
    return vec_along(spot->point, spot->facet, flip_by(spot->margin, dot(direction, spot->facet)));
}
