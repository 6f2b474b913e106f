/* The sphere of radius 1 about the origin. */
#pragma once

#include "trace/kernel/solid.h"

/* For a unit direction, and a sphere of any size given by its `radius` vector to a point of its
 * surface, from which `origin` is measured. Solving from where the line passes that point keeps
 * both a far speck and a near planet precise. */
INLINE Span ball_span(Vec origin, Vec direction, Vec radius, Mask lanes) {
    Lanes ahead = -dot(origin, direction);
    Vec passing = vec_along(origin, direction, ahead);
    Lanes b = dot(radius, direction), c = dot(passing, vec_add(passing, vec_add(radius, radius)));
    Lanes discriminant = mad(b, b, -c);
    Span span = {.met = lanes & positive(discriminant)};
    if (any(span.met)) {
        Lanes large = -(b + flip_by(square_root(discriminant), b)), small = c / large;
        span.enter = ahead + min(large, small);
        span.leave = ahead + max(large, small);
    }
    return span;
}

INLINE Span sphere_span(Vec origin, Vec direction, Mask lanes) {
    Lanes pace = 1 / length(direction);
    Vec pole = vec_xyz(0, 0, 1);
    Span span = ball_span(vec_sub(origin, pole), vec_scale(direction, pace), pole, lanes);
    span.enter *= pace;
    span.leave *= pace;
    return span;
}

INLINE Chart sphere_chart(Vec p) {
    Lanes ring = square_root(max(mad(p.x, p.x, p.z * p.z), splat(1e-12f)));
    Lanes around = (float)(0.5 / M_PI) / (ring * ring);
    return (Chart){.u = 0.5f + turns(p.x, p.z),
                   .v = 0.5f + 2 * turns(p.y, ring),
                   .u_gradient = {p.z * around, ZERO, -p.x * around},
                   .v_gradient = {ZERO, (float)M_1_PI / ring, ZERO}};
}
