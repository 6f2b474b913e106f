/* What a bundle's rays have found so far, and what becomes of each surface that they cross. */
#pragma once

#include "trace/kernel/traverse.h"

/* One number for each ray, to be read by packet or by ray. */
typedef union {
    Lanes packets[PACKETS];
    float rays[BUNDLE_RAYS];
} RayValues;

typedef struct {
    RayValues t_max; /* shrinks to just past the nearest hit; NO_RAY once a shadow ray is blocked */
    Lanes t_nearest[PACKETS]; /* of any hit so far, which may have lost a tie */
    Mask unsure[PACKETS];     /* the lanes in which one that lost a tie may now be the winner */
    Job *job;
    const World *world;
    const Ray *rays;
    Hit *hits; /* for the closest surface, or else NULL... */
    const RayCones *cones;
    uint32_t culled; /* SURFACE_SINGLE_SIDED if such back faces are passed, and otherwise 0 */
    Rgb *passed;     /* ...and this is for shadows */
    bool volumes_block;
    PacketSet live;
} Query;

/* The rays that entered a box: by packet, and for some uses again one by one. */
typedef struct {
    PacketSet packets;
    Mask lanes[PACKETS];
    uint32_t count;
    int32_t rays[BUNDLE_RAYS + LANES];
} ActiveRays;

INLINE int32_t packet_bit(size_t ray) {
    return (int32_t)(1U << ray / LANES);
}

/* Which of the surfaces in one plane is seen: a cut-out label before its wall, a rug before the
 * endless floor, and either before the glass on it. Within a rank, a mesh's face that is turned
 * away comes last. While a query runs, both are kept above the object's number. */
typedef enum { RANK_DECAL, RANK_OPAQUE, RANK_PLANE, RANK_NON_OPAQUE } Rank;

/* A surface that some rays of a packet cross within their t_max. */
typedef struct {
    Mask lanes, entering;
    Mask backwards; /* it is the back of a mesh's face */
    Lanes distance, u, v;
    uint32_t object, primitive;
} Candidate;

INLINE Mask within_t_max(const Query *query, size_t packet, Lanes distance) {
    return positive(distance) & at_most(distance, query->t_max.packets[packet]);
}

INLINE void query_block(Query *query, size_t packet, Mask lanes) {
    Lanes t_max = pick(lanes, NO_RAY, query->t_max.packets[packet]);
    query->t_max.packets[packet] = t_max;
    query->live &= ~((PacketSet)!any(positive(t_max)) << packet);
}

/* Up to here, another surface is as near as one at this distance, but for rounding. */
INLINE Lanes just_past(const Ray *ray, Lanes distance) {
    return mad(distance + vec_greatest(vec_abs(ray->origin)), splat(0x1p-17f), distance);
}

/* The winner is the first by rank of all hits up to just past the nearest. That set doesn't depend
 * on the order in which they come, but a nearer hit can push the winner out of it. Returns the
 * lanes that keep their winner. */
INLINE Mask settle_ties(Query *query, size_t packet, Mask tied, Ints object, Ints primitive) {
    const Hit *hit = &query->hits[packet];
    Mask stays = tied & at_most(hit->distance, query->t_max.packets[packet]);
    query->unsure[packet] |= tied & ~stays;
    return stays & (less_int(hit->object, object) |
                    (equal_int(hit->object, object) & ~less_int(primitive, hit->primitive)));
}

INLINE void query_record(Query *query, size_t packet, const Candidate *candidate, Ints rank) {
    Hit *hit = &query->hits[packet];
    Ints object = rank * (2 * MAX_OBJECTS) + (int32_t)candidate->object;
    object = pick_int(candidate->backwards, object + MAX_OBJECTS, object);
    Ints primitive = splat_int((int32_t)candidate->primitive);
    Lanes limit = just_past(&query->rays[packet], candidate->distance);
    Lanes *t_max = &query->t_max.packets[packet], *t_nearest = &query->t_nearest[packet];
    Mask lanes = candidate->lanes, tied = lanes & at_most(*t_nearest, limit);
    *t_max = pick(lanes, min(limit, *t_max), *t_max);
    *t_nearest = pick(lanes, min(candidate->distance, *t_nearest), *t_nearest);
    if (__builtin_expect(any(tied), false))
        lanes &= ~settle_ties(query, packet, tied, object, primitive);
    hit->distance = pick(lanes, candidate->distance, hit->distance);
    hit->u = pick(lanes, candidate->u, hit->u);
    hit->v = pick(lanes, candidate->v, hit->v);
    hit->object = pick_int(lanes, object, hit->object);
    hit->primitive = pick_int(lanes, primitive, hit->primitive);
}

INLINE void query_accept(Query *query, size_t packet, const Candidate *candidate, Rank rank,
                         bool shadows) {
    if (shadows)
        query_block(query, packet, candidate->lanes);
    else
        query_record(query, packet, candidate, splat_int(rank));
}

/* For a surface that may have holes, or let light through. */
void query_filter(Query *query, size_t packet, Candidate *candidate) PER_KERNEL(query_filter);
