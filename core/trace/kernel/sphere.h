/* The sphere of radius 1 about the origin. */
#pragma once

#include "trace/kernel/solid.h"

/* For a unit direction, and a sphere of any size given by its `radius` vector to a point of its
 * surface, from which `origin` is measured. Solving from where the line passes that point keeps
 * both a far speck and a near planet precise. */
INLINE Interval round_sphere_interval(Vec origin, Vec direction, Vec radius, Mask lanes) {
    Lanes ahead = -dot(origin, direction);
    Vec passing = vec_along(origin, direction, ahead);
    Lanes b = dot(radius, direction), c = dot(passing, vec_add(passing, vec_add(radius, radius)));
    Lanes discriminant = mad(b, b, -c);
    Interval interval = {.hit = lanes & positive(discriminant)};
    if (any(interval.hit)) {
        Lanes large = -(b + flip_by(square_root(discriminant), b)), small = c / large;
        interval.enter = ahead + min(large, small);
        interval.leave = ahead + max(large, small);
    }
    return interval;
}

INLINE Interval sphere_interval(Vec origin, Vec direction, Mask lanes) {
    Lanes inverse = 1 / length(direction);
    Vec pole = vec_xyz(0, 0, 1);
    Interval interval =
        round_sphere_interval(vec_sub(origin, pole), vec_scale(direction, inverse), pole, lanes);
    interval.enter *= inverse;
    interval.leave *= inverse;
    return interval;
}

INLINE UvDerivatives sphere_uv(Vec p) {
    Lanes ring = square_root(max(mad(p.x, p.x, p.z * p.z), splat(1e-12f)));
    Lanes around = (float)(0.5 / M_PI) / (ring * ring);
    return (UvDerivatives){.u = 0.5f + turns(p.x, p.z),
                           .v = 0.5f + 2 * turns(p.y, ring),
                           .u_gradient = {p.z * around, ZERO, -p.x * around},
                           .v_gradient = {ZERO, (float)M_1_PI / ring, ZERO}};
}
