/* Tests packets of rays against one primitive, and tells the query what they cross. */
#pragma once

#include "trace/kernel/cube.h"
#include "trace/kernel/cylinder.h"
#include "trace/kernel/query.h"
#include "trace/kernel/sphere.h"
#include "trace/kernel/triangle.h"

/* The rays that entered a box: by packet, and for some uses again one by one. */
typedef struct {
    PacketSet packets;
    Mask lanes[PACKETS];
    uint32_t count;
    int32_t rays[BUNDLE_RAYS + LANES];
} Entrants;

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

INLINE void intersect_solid(Query *query, const BvhChild *solid, const Entrants *entrants,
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

/* A leaf's triangles, and the rays to test against them, in the leaf's space. */
typedef struct {
    _Alignas(64) float normals[3][MAX_LEAF_TRIANGLES];
    PacketSet packets[MAX_LEAF_TRIANGLES]; /* that may cross each triangle */
    BvhChild leaf;
    const Ray *rays;
    const Shear *shears;
} TriangleTest;

INLINE void corners_in_lanes(const BvhChild *leaf, size_t first, Vec corners[3]) {
    Mask used = lanes_below((int32_t)(leaf->count - first));
    size_t count = leaf->count;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        const float *x = leaf->triangles + 3 * i * count + first;
        corners[i] =
            vec_pick(used, (Vec){load(x), load(x + count), load(x + 2 * count)}, vec_of(ZERO));
    }
}

INLINE void corners_of_one(const BvhChild *leaf, size_t index, Vec corners[3]) {
    size_t count = leaf->count;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        const float *x = leaf->triangles + 3 * i * count + index;
        corners[i] = vec_xyz(x[0], x[count], x[2 * count]);
    }
}

/* For each of the triangles in the lanes, the packets with a ray that crosses it. */
INLINE Ints sift_by_rays(const Query *query, const TriangleTest *test, const Vec corners[3],
                         Vec normal, const Entrants *entrants) {
    Ints packets = {0};
    for (size_t i = 0; i < entrants->count; i++) {
        size_t number = (uint32_t)entrants->rays[i], packet = number / LANES, lane = number % LANES;
        const Ray *rays = &test->rays[packet];
        Shear shear = shear_of_lane(&test->shears[packet], lane);
        Lanes distance = triangle_distance(corners, normal, vec_of_lane(&rays->origin, lane),
                                           vec_of_lane(&rays->direction, lane));
        Mask reached = positive(distance) & at_most(distance, splat(query->reach.rays[number]));
        Mask crossed = triangle_footprint(&shear, corners, reached).inside;
        packets = pick_int(crossed, packets | (int32_t)(1U << packet), packets);
    }
    return packets;
}

/* A copied mesh is mirrored with its winding; an instance's rays are mirrored instead. */
INLINE void meet_sheer_triangle(Query *query, size_t packet, Crossing crossing, Lanes slope) {
    const Object *object = &query->world->objects[crossing.object];
    crossing.entering =
        negative(object->mirrored && object->form != FORM_INSTANCE ? -slope : slope);
    query_meet_sheer(query, packet, &crossing);
}

INLINE void intersect_triangle(Query *query, const TriangleTest *test, size_t index,
                               const Entrants *entrants, bool shadows) {
    const BvhChild *leaf = &test->leaf;
    Vec corners[3];
    corners_of_one(leaf, index, corners);
    FOR_EACH_BIT (packet, test->packets[index]) {
        Footprint footprint =
            triangle_footprint(&test->shears[packet], corners, entrants->lanes[packet]);
        if (!any(footprint.inside))
            continue;
        const Ray *ray = &test->rays[packet];
        Vec normal = vec_of_column(test->normals, index);
        Lanes distance = triangle_distance(corners, normal, ray->origin, ray->direction);
        Lanes area = footprint.areas[0] + footprint.areas[1] + footprint.areas[2];
        Crossing crossing = {
            .lanes = footprint.inside & ~equal(area, ZERO) & within_reach(query, packet, distance),
            .distance = distance,
            .u = footprint.areas[1] / area,
            .v = footprint.areas[2] / area,
            .object = leaf->object,
            .primitive = word_at(leaf->triangles + TRIANGLE_NUMBER_ROW * leaf->count + index)};
        crossing.lanes &= shadows ? ~query_excuses(query, packet, &crossing) : ALL_LANES;
        if (!(leaf->sheer >> index & 1)) {
            query_meet_opaque(query, packet, &crossing, RANK_OPAQUE, shadows);
        } else if (any(crossing.lanes)) {
            crossing.lanes &= shadows ? footprint_owns(&footprint) : ALL_LANES;
            meet_sheer_triangle(query, packet, crossing, dot(normal, ray->direction));
        }
    }
}

/* If it takes fewer tests, each ray first meets all the triangles at once, which leaves only true
 * crossings for the packets. */
INLINE void intersect_triangles(Query *query, TriangleTest *test, const Entrants *entrants,
                                bool shadows) {
    uint32_t count = test->leaf.count, chosen = 0;
    uint32_t packet_tests = count * (uint32_t)__builtin_popcount(entrants->packets);
    bool sift = entrants->count * ((count + LANES - 1) / LANES) < packet_tests;
    for (size_t first = 0; first < count; first += LANES) {
        Vec corners[3];
        corners_in_lanes(&test->leaf, first, corners);
        Vec normal = triangle_normal(corners);
        vec_store_rows(test->normals, first, normal);
        Ints packets = splat_int((int32_t)entrants->packets);
        if (sift)
            packets = sift_by_rays(query, test, corners, normal, entrants);
        store(test->packets + first, (Lanes)packets);
        chosen |= bits_of(~equal_int(packets, splat_int(0))) << first;
    }
    FOR_EACH_BIT (index, chosen & ((1U << count) - 1))
        intersect_triangle(query, test, index, entrants, shadows);
}
