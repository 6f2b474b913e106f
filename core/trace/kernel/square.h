/* The plane z = 0, and the square within 1 of its origin. Outside is +z. */
#pragma once

#include "trace/kernel/solid.h"

/* A line that comes from outside only enters, and one from inside only leaves. */
INLINE Interval plane_interval(Vec origin, Vec direction, Mask lanes) {
    Lanes distance = -origin.z / direction.z;
    Mask entering = negative(direction.z);
    return (Interval){.hit = lanes,
                      .enter = pick(entering, distance, splat(-INFINITY)),
                      .leave = pick(entering, splat(INFINITY), distance)};
}

INLINE Interval square_interval(Vec origin, Vec direction, Mask lanes) {
    Vec point = vec_along(origin, direction, -origin.z / direction.z);
    return plane_interval(origin, direction,
                          lanes & at_most(absolute(point.x), ONE) &
                              at_most(absolute(point.y), ONE));
}

INLINE Vec square_normal(void) {
    return vec_xyz(0, 0, 1);
}

INLINE UvDerivatives square_uv(Vec point) {
    return flat_uv(point, vec_xyz(1, 0, 0), vec_xyz(0, 1, 0));
}
