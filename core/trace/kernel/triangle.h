/* A watertight triangle test, after Woop, Benthin and Wald (2013). Corners are projected along the
 * ray onto a plane. A shared corner lands on the same spot for every triangle, and a shared edge
 * gives exactly opposite areas, so no ray slips between two triangles. */
#pragma once

#include "trace/kernel/rays.h"

/* Two axes at right angles to the ray, and minus the ray's place on each. */
typedef struct {
    Vec x_axis, y_axis;
    Lanes x_shift, y_shift;
} Shear;

typedef struct {
    Mask inside;
    Point2 corners[3];
    Lanes areas[3]; /* of the parts opposite each corner, all of one sign inside */
} ProjectedTriangle;

/* The axes are made of the direction's own components, so they are exactly square to it. */
INLINE Shear shear_along(const Ray *ray) {
    Vec d = ray->direction, size = vec_abs(d);
    Lanes longest = vec_greatest(size);
    Vec xy = {-d.y, d.x, ZERO}, xz = {d.z, ZERO, -d.x}, yz = {ZERO, -d.z, d.y};
    Vec x_axis = vec_pick(equal(size.z, longest), xz, xy);
    Vec y_axis = vec_pick(less(max(size.y, size.z), size.x), xz, yz);
    return (Shear){x_axis, y_axis, -dot(x_axis, ray->origin), -dot(y_axis, ray->origin)};
}

INLINE Shear shear_of_lane(const Shear *shear, size_t lane) {
    return (Shear){vec_of_lane(&shear->x_axis, lane), vec_of_lane(&shear->y_axis, lane),
                   splat(shear->x_shift[lane]), splat(shear->y_shift[lane])};
}

INLINE Lanes coordinate(Vec axis, Lanes shift, Vec point) {
    return mad(axis.x, point.x, mad(axis.y, point.y, mad(axis.z, point.z, shift)));
}

INLINE Point2 project(const Shear *shear, Vec point) {
    return (Point2){coordinate(shear->x_axis, shear->x_shift, point),
                    coordinate(shear->y_axis, shear->y_shift, point)};
}

/* Never fused: swapping a and b must give exactly the negative. */
INLINE Lanes edge_area(Point2 a, Point2 b) {
    return a.x * b.y - a.y * b.x;
}

INLINE ProjectedTriangle triangle_project(const Shear *shear, const Vec corners[3], Mask lanes) {
    Point2 a = project(shear, corners[0]), b = project(shear, corners[1]),
           c = project(shear, corners[2]);
    Vec areas = {edge_area(b, c), edge_area(c, a), edge_area(a, b)};
    Mask outside = negative(vec_least(areas)) & positive(vec_greatest(areas));
    return (ProjectedTriangle){lanes & ~outside, {a, b, c}, {areas.x, areas.y, areas.z}};
}

/* A ray exactly on an edge is inside both triangles that share it. This leaves it in one, so that a
 * tint is counted once. */
INLINE Mask triangle_owns_hit(const ProjectedTriangle *projected) {
    Lanes winding = projected->areas[0] + projected->areas[1] + projected->areas[2];
    Mask owned = projected->inside;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Point2 from = projected->corners[(i + 1) % 3], to = projected->corners[(i + 2) % 3];
        Lanes heading = pick(equal(from.x, to.x), to.y - from.y, to.x - from.x);
        owned &= ~(equal(projected->areas[i], ZERO) & negative(flip_by(heading, winding)));
    }
    return owned;
}

/* Not of unit length. */
INLINE Vec triangle_normal(const Vec corners[3]) {
    return precise_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
}

INLINE Lanes triangle_distance(const Vec corners[3], Vec normal, Vec origin, Vec direction) {
    return dot(normal, vec_sub(corners[0], origin)) / dot(normal, direction);
}
