/* A bundle's rays, made ready for the boxes of one tree. */
#pragma once

#include "trace/kernel/beam.h"
#include "trace/kernel/query.h"
#include "trace/kernel/triangle.h"

/* For fewer rays, a beam saves less than it costs. */
enum { MIN_BEAM_RAYS = 8 };

typedef struct {
    Column pace[3];  /* 1 / direction */
    Column shift[3]; /* -origin / direction */
    Shear shears[PACKETS];
    PacketSet has_shear;
    Beam beam;
    bool has_beam;
    Query *query;
    const Ray *rays;          /* in the tree's space */
    const BvhChild *instance; /* that led here, or NULL */
} Walk;

/* The part of a ray that lies in a box. It is empty if `far` is the less. */
typedef struct {
    Lanes near, far;
} Passage;

INLINE Mask passes(Passage passage) {
    return at_most(passage.near, passage.far);
}

/* Rays and boxes may each be in the lanes, or one of them in all. */
INLINE Passage box_passage(Vec pace, Vec shift, Lanes reach, Vec center, Vec half_size) {
    Vec middle = vec_mad(center, pace, shift), speed = vec_abs(pace);
    Vec enter = {nmad(half_size.x, speed.x, middle.x), nmad(half_size.y, speed.y, middle.y),
                 nmad(half_size.z, speed.z, middle.z)};
    Vec leave = vec_mad(half_size, speed, middle);
    return (Passage){max(max(enter.x, enter.y), max(enter.z, ZERO)),
                     min(min(leave.x, leave.y), min(leave.z, reach)) * BOX_SLACK};
}

INLINE Passage packet_passage(const Walk *walk, size_t packet, Vec center, Vec half_size) {
    const Column *pace = walk->pace, *shift = walk->shift;
    return box_passage(
        (Vec){pace[0].packets[packet], pace[1].packets[packet], pace[2].packets[packet]},
        (Vec){shift[0].packets[packet], shift[1].packets[packet], shift[2].packets[packet]},
        walk->query->reach.packets[packet], center, half_size);
}

INLINE Passage ray_passage(const Walk *walk, size_t ray, Vec center, Vec half_size) {
    const Column *pace = walk->pace, *shift = walk->shift;
    return box_passage(vec_xyz(pace[0].rays[ray], pace[1].rays[ray], pace[2].rays[ray]),
                       vec_xyz(shift[0].rays[ray], shift[1].rays[ray], shift[2].rays[ray]),
                       splat(walk->query->reach.rays[ray]), center, half_size);
}

INLINE Mask touches_slab(const Ray *ray, Passage passage, const Quad *slab) {
    Vec normal = vec_of_quad(slab);
    Lanes rate = dot(normal, ray->direction);
    Lanes middle = mad(rate, (passage.near + passage.far) * 0.5f,
                       coordinate(normal, splat((*slab)[3]), ray->origin));
    Lanes half_length = nmad(passage.near, splat(0.5f / BOX_SLACK), passage.far * 0.5f);
    Lanes error = dot(vec_abs(normal), vec_abs(ray->origin)) * 0x1p-20f;
    return at_most(absolute(middle), mad(absolute(rate), half_length, 1 + error));
}

/* Returns the new count. */
INLINE uint32_t list_rays(Entrants *entrants, uint32_t count, size_t packet, Mask lanes) {
    store(entrants->rays + count, (Lanes)(set_lanes(lanes) + (int32_t)(packet * LANES)));
    return count + count_lanes(lanes);
}

INLINE void set_pace(Walk *walk, int axis, size_t packet, Lanes origin, Lanes direction) {
    Lanes pace = reciprocal(direction);
    walk->pace[axis].packets[packet] = pace;
    walk->shift[axis].packets[packet] = -origin * pace;
}

/* All the rays enter the root. */
INLINE void walk_begin(Walk *walk, PacketSet packets, Entrants *entrants) {
    uint32_t count = 0;
    FOR_EACH_BIT (packet, packets) {
        const Ray *ray = &walk->rays[packet];
        set_pace(walk, 0, packet, ray->origin.x, ray->direction.x);
        set_pace(walk, 1, packet, ray->origin.y, ray->direction.y);
        set_pace(walk, 2, packet, ray->origin.z, ray->direction.z);
        count = list_rays(entrants, count, packet, positive(ray->reach));
    }
    entrants->packets = packets;
    entrants->count = count;
    walk->has_shear = 0;
    walk->has_beam = count >= 2 * MIN_BEAM_RAYS;
    if (walk->has_beam)
        beam_around(&walk->beam, walk->rays, packets);
}

/* Finds the rays of these packets that enter a child, whose kind is given as a constant. False if
 * there are none. */
INLINE bool walk_admit(const Walk *walk, const BvhNode *node, size_t slot, ChildKind kind,
                       PacketSet packets, Entrants *entrants) {
    Vec center = vec_of_column(node->center, slot),
        half_size = vec_of_column(node->half_size, slot);
    PacketSet entered = 0;
    uint32_t count = 0;
    FOR_EACH_BIT (packet, packets) {
        Passage passage = packet_passage(walk, packet, center, half_size);
        Mask lanes = passes(passage);
        if (kind == CHILD_TRIANGLES)
            lanes &= touches_slab(&walk->rays[packet], passage, &node->children[slot].slab);
        entered |= (PacketSet)any(lanes) << packet;
        entrants->lanes[packet] = lanes;
        if (kind != CHILD_OBJECT)
            count = list_rays(entrants, count, packet, lanes);
    }
    entrants->packets = entered;
    entrants->count = count;
    return entered != 0;
}
