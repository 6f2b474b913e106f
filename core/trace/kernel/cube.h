/* The cube within 1 of the origin. Its faces are numbered ±1, ±2 and ±3, for x, y and z. */
#pragma once

#include "trace/kernel/solid.h"

INLINE Interval cube_interval(Vec origin, Vec direction, Mask lanes) {
    Interval interval = WHOLE_LINE;
    interval.hit = lanes;
    interval_clip(&interval, origin.x, direction.x, -1, 1, 1);
    interval_clip(&interval, origin.y, direction.y, -1, 1, 2);
    interval_clip(&interval, origin.z, direction.z, -1, 1, 3);
    return interval;
}

INLINE Vec cube_normal(Lanes face) {
    Lanes axis = absolute(face), sign = flip_by(ONE, face);
    return (Vec){pick(equal(axis, ONE), sign, ZERO), pick(equal(axis, splat(2)), sign, ZERO),
                 pick(equal(axis, splat(3)), sign, ZERO)};
}

/* Seen from outside, the sides stand upright, and the top and bottom have +x to the right. */
INLINE UvDerivatives cube_uv(Vec point, Lanes face) {
    Vec normal = cube_normal(face);
    Vec up = {ZERO, 1 - absolute(normal.y), -normal.y};
    return flat_uv(point, cross(up, normal), up);
}
