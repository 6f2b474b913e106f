/* The plane z = 0, and the square within 1 of its origin. Outside is +z. */
#pragma once

#include "trace/kernel/solid.h"

/* A line that comes from outside only enters, and one from inside only leaves. */
INLINE Span plane_span(Vec origin, Vec direction, Mask lanes) {
    Lanes distance = -origin.z / direction.z;
    Mask entering = negative(direction.z);
    return (Span){.met = lanes,
                  .enter = pick(entering, distance, splat(-INFINITY)),
                  .leave = pick(entering, splat(INFINITY), distance)};
}

INLINE Span square_span(Vec origin, Vec direction, Mask lanes) {
    Vec point = vec_along(origin, direction, -origin.z / direction.z);
    return plane_span(origin, direction,
                      lanes & at_most(absolute(point.x), ONE) & at_most(absolute(point.y), ONE));
}

INLINE Vec square_normal(void) {
    return vec_xyz(0, 0, 1);
}

INLINE Chart square_chart(Vec point) {
    return flat_chart(point, vec_xyz(1, 0, 0), vec_xyz(0, 1, 0));
}
