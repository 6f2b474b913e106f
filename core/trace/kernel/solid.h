/* What the analytic shapes have in common. Each is convex, so a line is inside it along one span.
 * Their files work in the shape's own space, where a direction may have any length. */
#pragma once

#include "trace/kernel/rays.h"

/* A face is a number that the shape's own file gives meaning to. */
typedef struct {
    Mask met;
    Lanes enter, leave;
    Lanes enter_face, leave_face;
} Span;

/* Map coordinates at a point, and how fast they change with it. */
typedef struct {
    Lanes u, v;
    Vec u_gradient, v_gradient;
} Chart;

#define WHOLE_LINE ((Span){.met = ALL_LANES, .enter = splat(-INFINITY), .leave = splat(INFINITY)})

/* Narrows the span to where a coordinate lies from `low` to `high`. Those ends are the faces
 * -`face` and +`face`. */
INLINE void span_clip(Span *span, Lanes origin, Lanes direction, float low, float high,
                      float face) {
    Lanes pace = reciprocal(direction);
    Lanes at_low = (low - origin) * pace, at_high = (high - origin) * pace;
    Lanes enter = min(at_low, at_high), leave = max(at_low, at_high);
    Lanes ahead = flip_by(splat(face), pace);
    span->enter_face = pick(less(span->enter, enter), -ahead, span->enter_face);
    span->leave_face = pick(less(leave, span->leave), ahead, span->leave_face);
    span->enter = max(span->enter, enter);
    span->leave = min(span->leave, leave);
    span->met &= at_most(span->enter, span->leave);
}

/* The chart of a flat face that reaches 1 along each of two axes. */
INLINE Chart flat_chart(Vec point, Vec right, Vec up) {
    Vec u_gradient = vec_scale(right, splat(0.5f)), v_gradient = vec_scale(up, splat(0.5f));
    return (Chart){dot(point, u_gradient) + 0.5f, dot(point, v_gradient) + 0.5f, u_gradient,
                   v_gradient};
}

INLINE Chart chart_pick(Mask mask, Chart yes, Chart no) {
    return (Chart){pick(mask, yes.u, no.u), pick(mask, yes.v, no.v),
                   vec_pick(mask, yes.u_gradient, no.u_gradient),
                   vec_pick(mask, yes.v_gradient, no.v_gradient)};
}
