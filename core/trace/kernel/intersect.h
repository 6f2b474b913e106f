/* Tests packets of rays against one primitive, and tells the query what they cross. */
#pragma once

#include "trace/kernel/cube.h"
#include "trace/kernel/cylinder.h"
#include "trace/kernel/query.h"
#include "trace/kernel/sphere.h"
#include "trace/kernel/triangle.h"

/* The rays that entered a box. */
typedef struct {
    PacketSet packets;
    Mask lanes[PACKETS];
} Entrants;

INLINE Span solid_span(const Object *object, Form form, const Ray *ray, Mask lanes) {
    if (form == FORM_BALL)
        return ball_span(vec_sub(ray->origin, vec_splat(&object->anchor)), ray->direction,
                         vec_splat(&object->radius), lanes);
    Ray own = ray_in_own_space(object, ray);
    switch (form) {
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

INLINE void intersect_solid(Query *query, Primitive solid, const Entrants *entrants, bool shadows) {
    const Object *object = &query->world->objects[solid.object];
    FOR_EACH_BIT (packet, entrants->packets) {
        Span span = solid_span(object, solid.form, &query->rays[packet], entrants->lanes[packet]);
        if (!any(span.met))
            continue;
        if (!solid.sheer) {
            Crossing first = span_end(query, packet, &span, positive(span.enter), solid.object);
            query_meet_opaque(query, packet, &first, shadows);
            continue;
        }
        for (int end = 0; end < 2; end++) {
            Crossing crossing =
                span_end(query, packet, &span, end ? NO_LANES : ALL_LANES, solid.object);
            if (any(crossing.lanes))
                query_meet_sheer(query, packet, &crossing);
        }
    }
}

/* `rays` and `shears` are in the space of the group's points. */
INLINE void intersect_triangle(Query *query, const Quad *points, Primitive triangle, uint32_t index,
                               const Ray *rays, const Shear *shears, const Entrants *entrants,
                               bool shadows) {
    const Quad *a = &points[triangle.corners[0]], *b = &points[triangle.corners[1]],
               *c = &points[triangle.corners[2]];
    Vec corners[3] = {vec_of_quad(a), vec_of_quad(b), vec_of_quad(c)};
    FOR_EACH_BIT (packet, entrants->packets) {
        Footprint footprint = triangle_footprint(&shears[packet], corners, entrants->lanes[packet]);
        if (!any(footprint.inside))
            continue;
        Vec normal = triangle_normal(a, b, c);
        Lanes slope = dot(normal, rays[packet].direction);
        Lanes distance = dot(normal, vec_sub(corners[0], rays[packet].origin)) / slope;
        Lanes area = footprint.areas[0] + footprint.areas[1] + footprint.areas[2];
        Crossing crossing = {.lanes = footprint.inside & ~equal(area, ZERO) &
                                      within_reach(query, packet, distance),
                             .distance = distance,
                             .u = footprint.areas[1] / area,
                             .v = footprint.areas[2] / area,
                             .object = triangle.object,
                             .primitive = index};
        if (!triangle.sheer) {
            query_meet_opaque(query, packet, &crossing, shadows);
        } else if (any(crossing.lanes)) {
            Crossing sheer = crossing; /* a copy, so that the opaque case stays in registers */
            sheer.entering =
                negative(query->world->objects[triangle.object].mirrored ? -slope : slope);
            sheer.lanes &= shadows ? footprint_owns(&footprint) : ALL_LANES;
            query_meet_sheer(query, packet, &sheer);
        }
    }
}
