/* The state of a bundle on its way through one tree, and the choice of the children it visits. */
#pragma once

#include "trace/kernel/query.h"
#include "trace/kernel/triangle.h"

/* A beam holds all the rays of a bundle. It is a box that slides and grows from the one around
 * their origins to the one around their ends, so it narrows towards a point light. One test of it
 * against a node's children stands in for hundreds. */

/* Distances to a box are off by less than this factor. */
#define BOX_SLACK (1 + 0x1p-19f)

/* One of the sliding box's faces, at start + s / inverse, with s from 0 to 1. */
typedef struct {
    float start, inverse;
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
        /* Lanes without a ray hold NaN, which `min` and `max` pass over. */
        Vec origin = vec_pick(positive(ray->t_max), ray->origin, vec_of(splat(NAN)));
        Vec ends[2] = {origin, vec_along(origin, ray->direction, ray->t_max)};
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            low[i] = vec_min(ends[i], low[i]);
            high[i] = vec_max(ends[i], high[i]);
        }
    }
    beam_set_axis(beam, 0, (Lanes[]){low[0].x, low[1].x}, (Lanes[]){high[0].x, high[1].x});
    beam_set_axis(beam, 1, (Lanes[]){low[0].y, low[1].y}, (Lanes[]){high[0].y, high[1].y});
    beam_set_axis(beam, 2, (Lanes[]){low[0].z, low[1].z}, (Lanes[]){high[0].z, high[1].z});
}

INLINE void beam_clip(BeamFace face, Lanes opposite_side, Lanes *near, Lanes *far) {
    Lanes contact = (opposite_side - face.start) * face.inverse;
    *near = max(*near, min(contact, splat(face.role)));
    *far = min(*far, max(contact, splat(face.role)));
}

/* The slots whose boxes the beam touches, and how early it touches each. */
INLINE uint32_t beam_intersect(const Beam *beam, const BvhNode *node, float t_near[BVH_WIDTH]) {
    uint32_t slots = 0;
    for (int i = 0; i < BVH_WIDTH; i += LANES) {
        Lanes near = ZERO, far = ONE;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            Lanes center = load(&node->center[axis][i]), half = load(&node->half_size[axis][i]);
            beam_clip(beam->low[axis], center + half, &near, &far);
            beam_clip(beam->high[axis], center - half, &near, &far);
        }
        store(t_near + i, near);
        slots |= bits_of(at_most(near, far * BOX_SLACK)) << i;
    }
    return slots;
}

/* For fewer rays, a beam saves less than it costs. */
enum { MIN_BEAM_RAYS = 8 };

typedef struct {
    RayValues inverse[3];   /* 1 / direction */
    RayValues speed[3];     /* its absolute value */
    RayValues shift[3];     /* -origin / direction */
    RayValues origin_error; /* what rounding may add to a coordinate in a slab test */
    Shear shears[PACKETS];
    PacketSet has_shear;
    Beam beam;
    bool has_beam;
    Query *query;
    const Ray *rays;          /* in the tree's space */
    const BvhChild *instance; /* that led here, or NULL */
} Traversal;

/* The part of a ray that lies in a box. It is empty if `far` is the less. */
typedef struct {
    Lanes near, far;
} BoxInterval;

INLINE Mask is_hit(BoxInterval interval) {
    return at_most(interval.near, interval.far);
}

/* What a box test needs of a ray. */
typedef struct {
    Vec inverse, speed, shift;
    Lanes t_max;
} BoxRay;

INLINE Vec vec_of_packet(const RayValues values[3], size_t packet) {
    return (Vec){values[0].packets[packet], values[1].packets[packet], values[2].packets[packet]};
}

INLINE Vec vec_of_ray(const RayValues values[3], size_t ray) {
    return vec_xyz(values[0].rays[ray], values[1].rays[ray], values[2].rays[ray]);
}

INLINE BoxRay box_ray_of_packet(const Traversal *traversal, size_t packet) {
    return (BoxRay){
        vec_of_packet(traversal->inverse, packet), vec_of_packet(traversal->speed, packet),
        vec_of_packet(traversal->shift, packet), traversal->query->t_max.packets[packet]};
}

INLINE BoxRay box_ray_of_one(const Traversal *traversal, size_t ray) {
    return (BoxRay){vec_of_ray(traversal->inverse, ray), vec_of_ray(traversal->speed, ray),
                    vec_of_ray(traversal->shift, ray), splat(traversal->query->t_max.rays[ray])};
}

/* Rays and boxes may each be in the lanes, or one of them in all. */
INLINE BoxInterval box_interval(const BoxRay *ray, Vec center, Vec half_size) {
    Vec middle = vec_mad(center, ray->inverse, ray->shift), speed = ray->speed;
    Vec enter = {nmad(half_size.x, speed.x, middle.x), nmad(half_size.y, speed.y, middle.y),
                 nmad(half_size.z, speed.z, middle.z)};
    Vec leave = vec_mad(half_size, speed, middle);
    return (BoxInterval){max(max(enter.x, enter.y), max(enter.z, ZERO)),
                         min(min(leave.x, leave.y), min(leave.z, ray->t_max)) * BOX_SLACK};
}

INLINE Mask touches_slab(const Ray *ray, Lanes origin_error, BoxInterval interval,
                         const Quad *slab) {
    Vec normal = vec_of_quad(slab), size = vec_abs(normal);
    Lanes rate = dot(normal, ray->direction), half_far = interval.far * 0.5f;
    Lanes middle = mad(rate, mad(interval.near, splat(0.5f), half_far),
                       coordinate(normal, splat((*slab)[3]), ray->origin));
    Lanes half_length = nmad(interval.near, splat(0.5f / BOX_SLACK), half_far);
    Lanes half_thickness = mad(size.x + size.y + size.z, origin_error, ONE);
    return at_most(absolute(middle), mad(absolute(rate), half_length, half_thickness));
}

/* Returns the new count. */
INLINE uint32_t list_rays(ActiveRays *active, uint32_t count, size_t packet, Mask lanes) {
    store(active->rays + count, (Lanes)(set_lanes(lanes) + (int32_t)(packet * LANES)));
    return count + count_lanes(lanes);
}

INLINE void set_inverse(Traversal *traversal, int axis, size_t packet, Lanes origin,
                        Lanes direction) {
    Lanes inverse = reciprocal(direction);
    traversal->inverse[axis].packets[packet] = inverse;
    traversal->speed[axis].packets[packet] = absolute(inverse);
    traversal->shift[axis].packets[packet] = -origin * inverse;
}

/* All the rays enter the root. */
INLINE void traversal_begin(Traversal *traversal, PacketSet packets, ActiveRays *active) {
    uint32_t count = 0;
    FOR_EACH_BIT (packet, packets) {
        const Ray *ray = &traversal->rays[packet];
        set_inverse(traversal, 0, packet, ray->origin.x, ray->direction.x);
        set_inverse(traversal, 1, packet, ray->origin.y, ray->direction.y);
        set_inverse(traversal, 2, packet, ray->origin.z, ray->direction.z);
        traversal->origin_error.packets[packet] = vec_greatest(vec_abs(ray->origin)) * 0x1p-20f;
        count = list_rays(active, count, packet, positive(ray->t_max));
    }
    active->packets = packets;
    active->count = count;
    traversal->has_shear = 0;
    traversal->has_beam = count >= 2 * MIN_BEAM_RAYS;
    if (traversal->has_beam)
        beam_around(&traversal->beam, traversal->rays, packets);
}

/* Finds the rays of these packets that enter a child, whose kind is given as a constant. False if
 * there are none. */
INLINE bool traversal_enter(const Traversal *traversal, const BvhNode *node, size_t slot,
                            ChildKind kind, PacketSet packets, ActiveRays *active) {
    Vec center = vec_of_column(node->center, slot),
        half_size = vec_of_column(node->half_size, slot);
    Quad slab = node->children[slot].slab;
    PacketSet entered = 0;
    uint32_t count = 0;
    FOR_EACH_BIT (packet, packets) {
        BoxRay ray = box_ray_of_packet(traversal, packet);
        BoxInterval interval = box_interval(&ray, center, half_size);
        Mask lanes = is_hit(interval);
        if (kind == CHILD_TRIANGLES)
            lanes &= touches_slab(&traversal->rays[packet], traversal->origin_error.packets[packet],
                                  interval, &slab);
        entered |= (PacketSet)any(lanes) << packet;
        active->lanes[packet] = lanes;
        if (kind != CHILD_OBJECT)
            count = list_rays(active, count, packet, lanes);
    }
    active->packets = entered;
    active->count = count;
    return entered != 0;
}

/* A node on the way down, and those of its children that are still worth a visit. */
typedef struct {
    _Alignas(64) float t_near[BVH_WIDTH];
    PacketSet packets[BVH_WIDTH];
    const BvhNode *node;
    uint32_t slots, next_slot;
} StackEntry;

/* Tests each ray against the first `width` slots. That and `shadows` are constants. */
INLINE void choose_among(const Traversal *traversal, const ActiveRays *active, StackEntry *entry,
                         int width, bool shadows) {
    const BvhNode *node = entry->node;
    Lanes nearest[BVH_WIDTH / LANES];
    Ints packets[BVH_WIDTH / LANES] = {0};
#pragma GCC unroll 4
    for (int i = 0; i < BVH_WIDTH / LANES; i++)
        nearest[i] = splat(INFINITY);
    for (size_t r = 0; r < active->count; r++) {
        size_t number = (uint32_t)active->rays[r];
        BoxRay ray = box_ray_of_one(traversal, number);
#pragma GCC unroll 4
        for (int first = 0, i = 0; first < width; first += LANES, i++) {
            BoxInterval interval = box_interval(&ray, vec_of_rows(node->center, first),
                                                vec_of_rows(node->half_size, first));
            Mask hit = is_hit(interval);
            packets[i] |= (Ints)zero_unless(hit, (Lanes)splat_int(packet_bit(number)));
            if (!shadows)
                nearest[i] = pick(hit, min(nearest[i], interval.near), nearest[i]);
        }
    }
    entry->slots = 0;
#pragma GCC unroll 4
    for (int first = 0, i = 0; first < BVH_WIDTH; first += LANES, i++) {
        store(entry->t_near + first, nearest[i]);
        store(entry->packets + first, (Lanes)packets[i]);
        entry->slots |= bits_of(~equal_int(packets[i], splat_int(0))) << first;
    }
}

/* Slots are filled from the first on, so narrow lanes can often leave out half of them. */
INLINE void choose_by_rays(const Traversal *traversal, const ActiveRays *active, StackEntry *entry,
                           bool shadows) {
    enum { HALF = BVH_WIDTH / 2 };
    if ((int)LANES <= HALF && entry->node->half_size[0][HALF] < 0)
        choose_among(traversal, active, entry, HALF, shadows);
    else
        choose_among(traversal, active, entry, BVH_WIDTH, shadows);
}

/* False if the beam lets so many children through that asking each ray is cheaper. */
INLINE bool choose_by_beam(const Traversal *traversal, const ActiveRays *active,
                           StackEntry *entry) {
    if (!traversal->has_beam || active->count < MIN_BEAM_RAYS)
        return false;
    entry->slots = beam_intersect(&traversal->beam, entry->node, entry->t_near);
    for (int first = 0; first < BVH_WIDTH; first += LANES)
        store(entry->packets + first, (Lanes)splat_int((int32_t)active->packets));
    int packet_tests = __builtin_popcount(entry->slots) * __builtin_popcount(active->packets);
    return 3 * packet_tests <= 2 * (int)active->count * (BVH_WIDTH / LANES);
}

/* The nearest child comes first. Shadow rays keep the slots' own order, so that tints are
 * multiplied in an order that doesn't depend on the other rays. */
INLINE void choose_next_slot(StackEntry *entry, bool shadows) {
    if (shadows) {
        entry->next_slot = (uint32_t)__builtin_ctz(entry->slots | 1U << BVH_WIDTH);
        return;
    }
    Lanes least = splat(INFINITY);
#pragma GCC unroll 4
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        Ints key = ((Ints)load(entry->t_near + first) & -BVH_WIDTH) | (lane_numbers() + first);
        least = pick(mask_of(entry->slots >> first), min(least, (Lanes)key), least);
    }
    entry->next_slot = (uint32_t)((Ints)splat(least_lane(least)))[0] % BVH_WIDTH;
}

INLINE void fetch_children(const StackEntry *entry) {
    FOR_EACH_BIT (slot, entry->slots) {
        const char *start = (const char *)entry->node->children[slot].node;
#pragma GCC unroll 8
        for (size_t line = 0; start && line < 8; line++)
            __builtin_prefetch(start + 64 * line);
    }
}

/* False if no child is worth a visit. */
INLINE bool stack_entry_begin(StackEntry *entry, const Traversal *traversal, const BvhNode *node,
                              const ActiveRays *active, bool shadows) {
    entry->node = node;
    if (!choose_by_beam(traversal, active, entry))
        choose_by_rays(traversal, active, entry, shadows);
    if (traversal->query->world->outgrows_cache)
        fetch_children(entry);
    choose_next_slot(entry, shadows);
    return entry->slots != 0;
}

INLINE uint32_t stack_entry_take(StackEntry *entry, bool shadows) {
    uint32_t slot = entry->next_slot;
    entry->slots &= ~(1U << slot);
    choose_next_slot(entry, shadows);
    return slot;
}
