/* Tests packets of rays against one analytic shape, and tells the query what they cross. */
#pragma once

#include "trace/kernel/cube.h"
#include "trace/kernel/cylinder.h"
#include "trace/kernel/query.h"
#include "trace/kernel/sphere.h"

INLINE Span solid_span(const Object *object, const Ray *ray, Mask lanes) {
    if (object->form == FORM_BALL)
        return ball_span(vec_sub(ray->origin, vec_splat(&object->anchor)), ray->direction,
                         vec_splat(&object->radius), lanes);
    Ray own = ray_in_own_space(object, ray);
    switch (object->form) {
    case FORM_ELLIPSOID:
        return sphere_span(own.origin, own.direction, lanes);
    case FORM_CYLINDER:
        return cylinder_span(own.origin, own.direction, object->taper, lanes);
    case FORM_CUBE:
        return cube_span(own.origin, own.direction, lanes);
    case FORM_SQUARE:
        return square_span(own.origin, own.direction, lanes);
    default:
        return plane_span(own.origin, own.direction, lanes);
    }
}

/* The span's near end in the `entering` lanes, and its far end in the others. */
INLINE Crossing span_end(const Query *query, size_t packet, const Span *span, Mask entering,
                         uint32_t object) {
    Lanes distance = pick(entering, span->enter, span->leave);
    return (Crossing){.lanes = span->met & within_reach(query, packet, distance),
                      .entering = entering,
                      .distance = distance,
                      .u = pick(entering, span->enter_face, span->leave_face),
                      .object = object};
}

INLINE void meet_solid(Query *query, const BvhChild *solid, const Entrants *entrants,
                       bool shadows) {
    const Object *object = &query->world->objects[solid->object];
    Rank rank = object->form == FORM_PLANE ? RANK_PLANE : RANK_OPAQUE;
    FOR_EACH_BIT (packet, entrants->packets) {
        Span span = solid_span(object, &query->rays[packet], entrants->lanes[packet]);
        if (!any(span.met))
            continue;
        if (!solid->sheer) {
            Crossing first = span_end(query, packet, &span, positive(span.enter), solid->object);
            query_meet_opaque(query, packet, &first, rank, shadows);
            continue;
        }
        for (int end = 0; end < 2; end++) {
            Crossing crossing =
                span_end(query, packet, &span, end ? NO_LANES : ALL_LANES, solid->object);
            if (any(crossing.lanes))
                query_meet_sheer(query, packet, &crossing);
        }
    }
}
