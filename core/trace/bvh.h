/* A bounding volume hierarchy with 16 children a node, laid out so that lanes can hold children
 * as well as rays. */
#pragma once

#include <stdint.h>

#include "base/quad.h"

enum {
    BVH_WIDTH = 16,
    BVH_MAX_DEPTH = 80, /* nodes from the root to any leaf */
};

/* What the builder sees of a primitive. */
typedef union {
    struct {
        Quad low, high;
    };
    struct {
        float low_xyz[3];
        uint32_t first; /* the primitive's number, in the spare lane */
    };
} Box;

typedef struct BvhNode BvhNode;

/* A node's address is even, so its lowest bit tells the two apart. */
typedef union {
    const BvhNode *node;
    struct {
        uint32_t is_leaf : 1, count : 31;
        uint32_t first; /* in Bvh.order */
    };
} BvhChild;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "is_leaf must be the address's low bit");

/* Boxes are a little larger than their content, so that rounding never hides a hit. An unused
 * slot is an empty leaf with a negative size. */
struct BvhNode {
    _Alignas(64) float center[3][BVH_WIDTH];
    float half_size[3][BVH_WIDTH];
    BvhChild children[BVH_WIDTH];
};

typedef struct {
    const BvhNode *root;
    const uint32_t *order; /* primitive numbers, leaf by leaf */
} Bvh;
