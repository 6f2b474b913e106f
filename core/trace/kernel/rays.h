/* Rays travel in bundles of packets, with one ray in each lane of a packet. */
#pragma once

#include "trace/kernel/vec.h"
#include "trace/world.h"

enum {
    PACKETS = LANES > 4 ? 256 / LANES : 32, /* at most, in a bundle */
    BUNDLE_RAYS = PACKETS * LANES,
};

/* One bit for each packet of a bundle. */
typedef uint32_t PacketSet;

/* The t_max of a ray that goes on for ever, and of a lane that holds no ray. */
#define ENDLESS splat(1e18f)
#define NO_RAY splat(-1)

typedef struct {
    Vec origin, direction; /* the direction has unit length in the world's space */
    Lanes t_max;
} Ray;

/* Only `found` means anything in the lanes that it leaves out. */
typedef struct {
    Lanes distance;
    Lanes u, v; /* a triangle's weights for its second and third corner; a solid's face in u */
    Ints object, primitive;
    Mask found;
} Hit;

INLINE PacketSet first_packets(uint32_t count) {
    return (PacketSet)(((uint64_t)1 << count) - 1);
}

INLINE Ray ray_in_own_space(const Object *object, const Ray *ray) {
    return (Ray){times_rows(object->to_local, vec_sub(ray->origin, vec_splat(&object->anchor))),
                 times_rows(object->to_local, ray->direction), ray->t_max};
}

/* One over a direction, which is kept finite so that no product with it is NaN. */
INLINE Lanes reciprocal(Lanes direction) {
    return 1 / flip_by(max(absolute(direction), splat(1e-18f)), direction);
}
