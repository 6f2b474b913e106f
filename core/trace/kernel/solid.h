/* What the analytic shapes have in common. Each is convex, so a line is inside it along one
 * interval. Their files work in the shape's own space, where a direction may have any length. */
#pragma once

#include "trace/kernel/rays.h"

/* A face is a number that the shape's own file gives meaning to. */
typedef struct {
    Mask hit;
    Lanes enter, leave;
    Lanes enter_face, leave_face;
} Interval;

/* Map coordinates at a point, and how fast they change with it. */
typedef struct {
    Lanes u, v;
    Vec u_gradient, v_gradient;
} UvDerivatives;

#define WHOLE_LINE                                                                                 \
    ((Interval){.hit = ALL_LANES, .enter = splat(-INFINITY), .leave = splat(INFINITY)})

/* Narrows the interval to where a coordinate lies from `low` to `high`. Those ends are the faces
 * -`face` and +`face`. */
INLINE void interval_clip(Interval *interval, Lanes origin, Lanes direction, float low, float high,
                          float face) {
    Lanes inverse = reciprocal(direction);
    Lanes at_low = (low - origin) * inverse, at_high = (high - origin) * inverse;
    Lanes enter = min(at_low, at_high), leave = max(at_low, at_high);
    Lanes ahead = flip_by(splat(face), inverse);
    interval->enter_face = pick(less(interval->enter, enter), -ahead, interval->enter_face);
    interval->leave_face = pick(less(leave, interval->leave), ahead, interval->leave_face);
    interval->enter = max(interval->enter, enter);
    interval->leave = min(interval->leave, leave);
    interval->hit &= at_most(interval->enter, interval->leave);
}

/* The coordinates on a flat face that reaches 1 along each of two axes. */
INLINE UvDerivatives flat_uv(Vec point, Vec right, Vec up) {
    Vec u_gradient = vec_scale(right, splat(0.5f)), v_gradient = vec_scale(up, splat(0.5f));
    return (UvDerivatives){dot(point, u_gradient) + 0.5f, dot(point, v_gradient) + 0.5f, u_gradient,
                           v_gradient};
}

INLINE UvDerivatives uv_pick(Mask mask, UvDerivatives yes, UvDerivatives no) {
    return (UvDerivatives){pick(mask, yes.u, no.u), pick(mask, yes.v, no.v),
                           vec_pick(mask, yes.u_gradient, no.u_gradient),
                           vec_pick(mask, yes.v_gradient, no.v_gradient)};
}
