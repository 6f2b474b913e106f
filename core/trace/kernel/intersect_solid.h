/* Tests packets of rays against one analytic shape, and tells the query what they cross. */
#pragma once

#include "trace/kernel/cube.h"
#include "trace/kernel/cylinder.h"
#include "trace/kernel/query.h"
#include "trace/kernel/sphere.h"

INLINE Interval solid_interval(const Object *object, const Ray *ray, Mask lanes) {
    if (object->geometry == GEOMETRY_SPHERE)
        return round_sphere_interval(vec_sub(ray->origin, vec_splat(&object->anchor)),
                                     ray->direction, vec_splat(&object->radius), lanes);
    Ray own = ray_in_own_space(object, ray);
    switch (object->geometry) {
    case GEOMETRY_ELLIPSOID:
        return sphere_interval(own.origin, own.direction, lanes);
    case GEOMETRY_CYLINDER:
        return cylinder_interval(own.origin, own.direction, object->taper, lanes);
    case GEOMETRY_CUBE:
        return cube_interval(own.origin, own.direction, lanes);
    case GEOMETRY_SQUARE:
        return square_interval(own.origin, own.direction, lanes);
    default:
        return plane_interval(own.origin, own.direction, lanes);
    }
}

/* The interval's near end in the `entering` lanes, and its far end in the others. */
INLINE Candidate interval_end(const Query *query, size_t packet, const Interval *interval,
                              Mask entering, uint32_t object) {
    Lanes distance = pick(entering, interval->enter, interval->leave);
    return (Candidate){.lanes = interval->hit & within_t_max(query, packet, distance),
                       .entering = entering,
                       .distance = distance,
                       .u = pick(entering, interval->enter_face, interval->leave_face),
                       .object = object};
}

INLINE void intersect_solid(Query *query, uint32_t index, const ActiveRays *active, bool shadows) {
    const Object *object = &query->world->objects[index];
    Rank rank = object->geometry == GEOMETRY_PLANE ? RANK_PLANE : RANK_OPAQUE;
    FOR_EACH_BIT (packet, active->packets) {
        Interval interval = solid_interval(object, &query->rays[packet], active->lanes[packet]);
        if (!any(interval.hit))
            continue;
        if (!(object->flags & SURFACE_NON_OPAQUE)) {
            Candidate first =
                interval_end(query, packet, &interval, positive(interval.enter), index);
            query_accept(query, packet, &first, rank, shadows);
            continue;
        }
        for (int end = 0; end < 2; end++) {
            Candidate candidate =
                interval_end(query, packet, &interval, end ? NO_LANES : ALL_LANES, index);
            if (any(candidate.lanes))
                query_filter(query, packet, &candidate);
        }
    }
}
