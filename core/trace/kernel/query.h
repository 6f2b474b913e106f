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
    Job *job;
    const World *world;
    const Ray *rays;
    Hit *hits; /* for the nearest surface, or else NULL... */
    const RayCones *cones;
    Rgb *passed; /* ...and these are for shadows */
    const Grace *graces;
    PacketSet live;
} Query;

/* The rays that entered a box: by packet, and for some uses again one by one. */
typedef struct {
    PacketSet packets;
    Mask lanes[PACKETS];
    uint32_t count;
    int32_t rays[BUNDLE_RAYS + LANES];
} ActiveRays;

/* Which of the surfaces in one plane is seen: a cut-out label before its wall, a rug before the
 * endless floor, and either before the glass on it. While a query runs, the rank is kept above the
 * object's number. */
typedef enum { RANK_DECAL, RANK_OPAQUE, RANK_PLANE, RANK_NON_OPAQUE } Rank;

/* A surface that some rays of a packet cross within their t_max. */
typedef struct {
    Mask lanes, entering;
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

INLINE void query_record(Query *query, size_t packet, const Candidate *candidate, Ints rank) {
    Hit *hit = &query->hits[packet];
    Ints object = rank * MAX_OBJECTS + (int32_t)candidate->object;
    Ints primitive = splat_int((int32_t)candidate->primitive);
    Lanes t_max = just_past(&query->rays[packet], candidate->distance);
    Mask lanes = candidate->lanes, tied = lanes & at_most(hit->distance, t_max);
    if (__builtin_expect(any(tied), false))
        lanes &= ~(tied & (less_int(hit->object, object) | (equal_int(hit->object, object) &
                                                            ~less_int(primitive, hit->primitive))));
    query->t_max.packets[packet] = pick(lanes, t_max, query->t_max.packets[packet]);
    hit->distance = pick(lanes, candidate->distance, hit->distance);
    hit->u = pick(lanes, candidate->u, hit->u);
    hit->v = pick(lanes, candidate->v, hit->v);
    hit->object = pick_int(lanes, object, hit->object);
    hit->primitive = pick_int(lanes, primitive, hit->primitive);
}

/* The lanes whose shadow rays pass this part of the mesh that they left. */
INLINE Mask query_excuses(const Query *query, size_t packet, const Candidate *candidate) {
    if (!query->graces)
        return NO_LANES;
    const Grace *grace = &query->graces[packet];
    return equal_int(grace->object, splat_int((int32_t)candidate->object)) &
           less(candidate->distance, grace->distance);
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
