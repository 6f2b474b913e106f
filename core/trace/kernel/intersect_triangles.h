/* Tests packets of rays against a leaf's triangles, and tells the query what they cross. Most pairs
 * miss, so a pass without branches culls them first. */
#pragma once

#include "trace/kernel/query.h"
#include "trace/kernel/triangle.h"

/* A leaf's triangles, and the rays to test against them, in the leaf's space. */
typedef struct {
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
        corners[i] = (Vec){zero_unless(used, load(x)), zero_unless(used, load(x + count)),
                           zero_unless(used, load(x + 2 * count))};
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

/* For each of the triangles in the lanes, the packets with a ray whose line crosses it. */
INLINE Ints cull_by_rays(const TriangleTest *test, const Vec corners[3], const ActiveRays *active) {
    Ints packets = {0};
    for (size_t i = 0; i < active->count; i++) {
        size_t ray = (uint32_t)active->rays[i];
        Shear shear = shear_of_lane(&test->shears[ray / LANES], ray % LANES);
        Mask crossed = triangle_project(&shear, corners, ALL_LANES).inside;
        packets |= (Ints)zero_unless(crossed, (Lanes)splat_int(packet_bit(ray)));
    }
    return packets;
}

/* For one triangle, the packets with a ray whose line crosses it. */
INLINE PacketSet cull_by_packets(const TriangleTest *test, size_t index, const ActiveRays *active) {
    Vec corners[3];
    corners_of_one(&test->leaf, index, corners);
    PacketSet packets = 0;
    FOR_EACH_BIT (packet, active->packets) {
        Mask inside =
            triangle_project(&test->shears[packet], corners, active->lanes[packet]).inside;
        packets |= (PacketSet)any(inside) << packet;
    }
    return packets;
}

INLINE uint32_t flags_of(const World *world, uint32_t object, uint32_t triangle, uint32_t word) {
    uint32_t flags = word >> SURFACE_FLAGS_SHIFT;
    return flags == SURFACE_SHARED
               ? surface_flags(world, object_material(&world->objects[object], triangle))
               : flags;
}

INLINE void intersect_triangle(Query *query, const TriangleTest *test, size_t index,
                               const ActiveRays *active, bool shadows) {
    const BvhChild *leaf = &test->leaf;
    uint32_t word = word_at(leaf->triangles + TRIANGLE_NUMBER_ROW * leaf->count + index);
    uint32_t triangle = word % (1U << SURFACE_FLAGS_SHIFT);
    uint32_t flags = flags_of(query->world, leaf->object, triangle, word);
    Vec corners[3];
    corners_of_one(leaf, index, corners);
    Vec normal = triangle_normal(corners);
    FOR_EACH_BIT (packet, test->packets[index]) {
        const Ray *ray = &test->rays[packet];
        Lanes distance = triangle_distance(corners, normal, ray->origin, ray->direction);
        Mask reached = active->lanes[packet] & within_t_max(query, packet, distance);
        if (!any(reached))
            continue;
        ProjectedTriangle projected = triangle_project(&test->shears[packet], corners, reached);
        Lanes area = projected.areas[0] + projected.areas[1] + projected.areas[2];
        Lanes slope = dot(normal, ray->direction);
        Candidate candidate = {.lanes = projected.inside & ~equal(area, ZERO),
                               .entering = negative(leaf->mirrored ? -slope : slope),
                               .distance = distance,
                               .u = projected.areas[1] * (1 / area),
                               .v = projected.areas[2] * (1 / area),
                               .object = leaf->object,
                               .primitive = triangle};
        candidate.backwards = leaf->of_mesh ? ~candidate.entering : NO_LANES;
        if (!shadows && flags & query->culled)
            candidate.lanes &= candidate.entering;
        if (!(flags & SURFACE_NON_OPAQUE)) {
            query_accept(query, packet, &candidate, RANK_OPAQUE, shadows);
        } else if (any(candidate.lanes)) {
            candidate.lanes &= shadows ? triangle_owns_hit(&projected) : ALL_LANES;
            query_filter(query, packet, &candidate);
        }
    }
}

/* Fills in `packets`, and returns the triangles that have any. */
INLINE uint32_t cull_triangles(TriangleTest *test, const ActiveRays *active) {
    uint32_t count = test->leaf.count, chosen = 0;
    uint32_t ray_tests = active->count * ((count + LANES - 1) / LANES);
    if (ray_tests >= count * (uint32_t)__builtin_popcount(active->packets)) {
        for (size_t index = 0; index < count; index++) {
            test->packets[index] = cull_by_packets(test, index, active);
            chosen |= (uint32_t)(test->packets[index] != 0) << index;
        }
        return chosen;
    }
    for (size_t first = 0; first < count; first += LANES) {
        Vec corners[3];
        corners_in_lanes(&test->leaf, first, corners);
        Ints packets = cull_by_rays(test, corners, active);
        store(test->packets + first, (Lanes)packets);
        chosen |= bits_of(~equal_int(packets, splat_int(0))) << first;
    }
    return chosen & ((1U << count) - 1);
}

INLINE void intersect_triangles(Query *query, TriangleTest *test, const ActiveRays *active,
                                bool shadows) {
    FOR_EACH_BIT (index, cull_triangles(test, active))
        intersect_triangle(query, test, index, active, shadows);
}
