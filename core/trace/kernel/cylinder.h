/* The capped cylinder from z = 0 to 1, whose radius goes from 1 to `taper`. Face 0 is its wall, and
 * -1 and +1 are its caps. */
#pragma once

#include "trace/kernel/square.h"

/* The wall lies on a double cone, x^2 + y^2 = r^2. A line steeper than the wall is inside it on
 * two half-lines, and the right one is where r is positive. */
INLINE Interval cylinder_interval(Vec origin, Vec direction, float taper, Mask lanes) {
    /* Solving from the line's point nearest the middle keeps a far cylinder precise. */
    Lanes ahead = dot(vec_sub(vec_xyz(0, 0, 0.5f), origin), direction) / dot(direction, direction);
    Vec o = vec_along(origin, direction, ahead), d = direction;
    Lanes r = mad(o.z, splat(taper - 1), ONE), dr = d.z * (taper - 1);
    Lanes a = nmad(dr, dr, mad(d.x, d.x, d.y * d.y));
    Lanes b = nmad(r, dr, mad(o.x, d.x, o.y * d.y));
    Lanes c = nmad(r, r, mad(o.x, o.x, o.y * o.y));
    a = pick(equal(a, ZERO), splat(1e-30f), a);
    Lanes discriminant = nmad(a, c, b * b);
    Mask steep = negative(a);
    Interval interval = {.hit = lanes & (steep | positive(discriminant))};
    if (!any(interval.hit))
        return interval;

    Lanes q = -(b + flip_by(square_root(max(discriminant, splat(1e-37f))), b));
    Lanes first = min(q / a, c / q), second = max(q / a, c / q);
    interval.enter = pick(steep, pick(positive(dr), second, splat(-INFINITY)), first);
    interval.leave = pick(steep, pick(positive(dr), splat(INFINITY), first), second);
    interval_clip(&interval, o.z, d.z, 0, 1, 1);
    interval.enter += ahead;
    interval.leave += ahead;
    return interval;
}

INLINE Lanes cylinder_radius(Vec p) {
    return square_root(max(mad(p.x, p.x, p.y * p.y), splat(1e-20f)));
}

INLINE Vec cylinder_normal(Vec p, float taper, Lanes face) {
    Vec wall = {p.x, p.y, (1 - taper) * cylinder_radius(p)};
    return vec_pick(equal(face, ZERO), wall, (Vec){ZERO, ZERO, face});
}

INLINE UvDerivatives cylinder_uv(Vec p, Lanes face) {
    Lanes radius = cylinder_radius(p), around = (float)(0.5 / M_PI) / (radius * radius);
    UvDerivatives wall = {
        0.5f + turns(p.y, p.x), p.z, {-p.y * around, p.x * around, ZERO}, vec_xyz(0, 0, 1)};
    return uv_pick(equal(face, ZERO), wall, square_uv(p));
}
