/* A beam holds all the rays of a bundle. It is a box that slides and grows from the one around
 * their origins to the one around their ends, so it narrows towards a point light. One test of it
 * against a node's children stands in for hundreds. */
#pragma once

#include "trace/kernel/rays.h"

/* Distances to a box are off by less than this factor. */
#define BOX_SLACK (1 + 0x1p-19f)

/* One of the sliding box's faces, at start + s / pace, with s from 0 to 1. */
typedef struct {
    float start, pace;
    float role; /* +infinity if it can arrive at a box, -infinity if it can only leave one */
} BeamFace;

typedef struct {
    BeamFace low[3], high[3];
} Beam;

INLINE BeamFace beam_face(float start, float end, float outward) {
    float travel = fabsf(end - start) > 1e-18f ? end - start : 1e-18f * outward;
    return (BeamFace){start, 1 / travel, travel * outward > 0 ? INFINITY : -INFINITY};
}

INLINE void beam_set_axis(Beam *beam, int axis, Lanes low[2], Lanes high[2]) {
    beam->low[axis] = beam_face(least_lane(low[0]), least_lane(low[1]), -1);
    beam->high[axis] = beam_face(greatest_lane(high[0]), greatest_lane(high[1]), 1);
}

INLINE void beam_around(Beam *beam, const Ray *rays, PacketSet packets) {
    Vec low[2] = {vec_of(splat(INFINITY)), vec_of(splat(INFINITY))};
    Vec high[2] = {vec_of(splat(-INFINITY)), vec_of(splat(-INFINITY))};
    FOR_EACH_BIT (packet, packets) {
        const Ray *ray = &rays[packet];
        Mask live = positive(ray->reach);
        Vec ends[2] = {ray->origin, vec_along(ray->origin, ray->direction, ray->reach)};
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            low[i] = vec_pick(live, vec_min(ends[i], low[i]), low[i]);
            high[i] = vec_pick(live, vec_max(ends[i], high[i]), high[i]);
        }
    }
    beam_set_axis(beam, 0, (Lanes[]){low[0].x, low[1].x}, (Lanes[]){high[0].x, high[1].x});
    beam_set_axis(beam, 1, (Lanes[]){low[0].y, low[1].y}, (Lanes[]){high[0].y, high[1].y});
    beam_set_axis(beam, 2, (Lanes[]){low[0].z, low[1].z}, (Lanes[]){high[0].z, high[1].z});
}

INLINE void beam_clip(BeamFace face, Lanes opposite_side, Lanes *near, Lanes *far) {
    Lanes meeting = (opposite_side - face.start) * face.pace;
    *near = max(*near, min(meeting, splat(face.role)));
    *far = min(*far, max(meeting, splat(face.role)));
}

/* The slots whose boxes the beam touches, and how early it touches each. */
INLINE uint32_t beam_meets(const Beam *beam, const BvhNode *node, float nearness[BVH_WIDTH]) {
    uint32_t slots = 0;
    for (int i = 0; i < BVH_WIDTH; i += LANES) {
        Lanes near = ZERO, far = ONE;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            Lanes center = load(&node->center[axis][i]), half = load(&node->half_size[axis][i]);
            beam_clip(beam->low[axis], center + half, &near, &far);
            beam_clip(beam->high[axis], center - half, &near, &far);
        }
        store(nearness + i, near);
        slots |= bits_of(at_most(near, far * BOX_SLACK)) << i;
    }
    return slots;
}
