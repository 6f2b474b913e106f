/* The cube within 1 of the origin. Its faces are numbered ±1, ±2 and ±3, for x, y and z. */
#pragma once

#include "trace/kernel/solid.h"

INLINE Span cube_span(Vec origin, Vec direction, Mask lanes) {
    Span span = WHOLE_LINE;
    span.met = lanes;
    span_clip(&span, origin.x, direction.x, -1, 1, 1);
    span_clip(&span, origin.y, direction.y, -1, 1, 2);
    span_clip(&span, origin.z, direction.z, -1, 1, 3);
    return span;
}

INLINE Vec cube_normal(Lanes face) {
    Lanes axis = absolute(face), sign = flip_by(ONE, face);
    return (Vec){pick(equal(axis, ONE), sign, ZERO), pick(equal(axis, splat(2)), sign, ZERO),
                 pick(equal(axis, splat(3)), sign, ZERO)};
}

/* Seen from outside, the sides stand upright, and the top and bottom have +x to the right. */
INLINE Chart cube_chart(Vec point, Lanes face) {
    Vec normal = cube_normal(face);
    Vec up = {ZERO, 1 - absolute(normal.y), -normal.y};
    return flat_chart(point, cross(up, normal), up);
}
