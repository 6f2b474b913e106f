/* What a bundle's rays have found so far, and what becomes of each surface that they cross. */
#pragma once

#include "trace/kernel/rays.h"

/* One number for each ray, to be read by packet or by ray. */
typedef union {
    Lanes packets[PACKETS];
    float rays[BUNDLE_RAYS];
} Column;

typedef struct {
    Column reach; /* shrinks to the nearest hit; NO_RAY once a shadow ray is blocked */
    Job *job;
    const World *world;
    const Ray *rays;
    Hit *hits;   /* for the nearest surface, or else NULL... */
    Rgb *passed; /* ...and this is for shadows */
    float clear;
    PacketSet live;
} Query;

/* A surface that some rays of a packet cross within their reach. */
typedef struct {
    Mask lanes, entering;
    Lanes distance, u, v;
    uint32_t object, primitive;
} Crossing;

INLINE Mask within_reach(const Query *query, size_t packet, Lanes distance) {
    return positive(distance) & at_most(distance, query->reach.packets[packet]);
}

INLINE void query_block(Query *query, size_t packet, Mask lanes) {
    Lanes reach = pick(lanes, NO_RAY, query->reach.packets[packet]);
    query->reach.packets[packet] = reach;
    query->live &= ~((PacketSet)!any(positive(reach)) << packet);
}

INLINE void query_record(Query *query, size_t packet, const Crossing *crossing) {
    Hit *hit = &query->hits[packet];
    Ints object = splat_int((int32_t)crossing->object);
    Ints primitive = splat_int((int32_t)crossing->primitive);
    Mask lanes = crossing->lanes;
    Mask tied = lanes & equal(crossing->distance, query->reach.packets[packet]);
    if (__builtin_expect(any(tied), false))
        lanes &= ~(tied & (less_int(hit->object, object) |
                           (equal_int(hit->object, object) & less_int(hit->primitive, primitive))));
    query->reach.packets[packet] = pick(lanes, crossing->distance, query->reach.packets[packet]);
    hit->u = pick(lanes, crossing->u, hit->u);
    hit->v = pick(lanes, crossing->v, hit->v);
    hit->object = pick_int(lanes, object, hit->object);
    hit->primitive = pick_int(lanes, primitive, hit->primitive);
}

INLINE void query_meet_opaque(Query *query, size_t packet, const Crossing *crossing, bool shadows) {
    if (shadows)
        query_block(query, packet, crossing->lanes);
    else
        query_record(query, packet, crossing);
}

/* For a surface that may have holes, or let light through. */
void query_meet_sheer(Query *query, size_t packet, Crossing *crossing) PER_KERNEL(query_meet_sheer);
