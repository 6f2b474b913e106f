/* Chooses which children of a node a bundle visits, and in what order. */
#pragma once

#include "trace/kernel/walk.h"

/* A node on the way down, and those of its children that are still worth a visit. */
typedef struct {
    _Alignas(64) float nearness[BVH_WIDTH];
    PacketSet packets[BVH_WIDTH];
    const BvhNode *node;
    uint32_t slots, next_slot;
} Fork;

INLINE void choose_by_rays(const Walk *walk, const Entrants *entrants, Fork *fork) {
    fork->slots = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        Vec center = vec_of_rows(fork->node->center, first);
        Vec half_size = vec_of_rows(fork->node->half_size, first);
        Lanes nearest = splat(INFINITY);
        Ints packets = {0};
        for (size_t i = 0; i < entrants->count; i++) {
            size_t ray = (uint32_t)entrants->rays[i];
            Passage passage = ray_passage(walk, ray, center, half_size);
            nearest = pick(passes(passage), min(nearest, passage.near), nearest);
            packets = pick_int(passes(passage), packets | (int32_t)(1U << ray / LANES), packets);
        }
        store(fork->nearness + first, nearest);
        store(fork->packets + first, (Lanes)packets);
        fork->slots |= bits_of(~equal_int(packets, splat_int(0))) << first;
    }
}

/* False if the beam lets so many children through that asking each ray is cheaper. */
INLINE bool choose_by_beam(const Walk *walk, const Entrants *entrants, Fork *fork) {
    if (!walk->has_beam || entrants->count < MIN_BEAM_RAYS)
        return false;
    fork->slots = beam_meets(&walk->beam, fork->node, fork->nearness);
    for (int first = 0; first < BVH_WIDTH; first += LANES)
        store(fork->packets + first, (Lanes)splat_int((int32_t)entrants->packets));
    int packet_tests = __builtin_popcount(fork->slots) * __builtin_popcount(entrants->packets);
    return 2 * packet_tests <= (int)entrants->count * (BVH_WIDTH / LANES);
}

/* The nearest child comes first. Shadow rays keep the slots' own order, so that tints are
 * multiplied in an order that doesn't depend on the other rays. */
INLINE void choose_next_slot(Fork *fork, bool shadows) {
    if (shadows) {
        fork->next_slot = (uint32_t)__builtin_ctz(fork->slots | 1U << BVH_WIDTH);
        return;
    }
    Lanes least = splat(INFINITY);
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        Ints key = ((Ints)load(fork->nearness + first) & -BVH_WIDTH) | (lane_numbers() + first);
        least = pick(mask_of(fork->slots >> first), min(least, (Lanes)key), least);
    }
    fork->next_slot = (uint32_t)((Ints)splat(least_lane(least)))[0] % BVH_WIDTH;
}

INLINE void fetch_children(const Fork *fork) {
    FOR_EACH_BIT (slot, fork->slots) {
        const char *start = (const char *)fork->node->children[slot].node;
#pragma GCC unroll 8
        for (size_t line = 0; start && line < 8; line++)
            __builtin_prefetch(start + 64 * line);
    }
}

/* False if no child is worth a visit. */
INLINE bool fork_begin(Fork *fork, const Walk *walk, const BvhNode *node, const Entrants *entrants,
                       bool shadows) {
    fork->node = node;
    if (!choose_by_beam(walk, entrants, fork))
        choose_by_rays(walk, entrants, fork);
    if (walk->query->world->outgrows_cache)
        fetch_children(fork);
    choose_next_slot(fork, shadows);
    return fork->slots != 0;
}

INLINE uint32_t fork_take(Fork *fork, bool shadows) {
    uint32_t slot = fork->next_slot;
    fork->slots &= ~(1U << slot);
    choose_next_slot(fork, shadows);
    return slot;
}
