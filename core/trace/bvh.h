/* A bounding volume hierarchy with up to 16 children a node and 16 triangles a leaf, laid out so
 * that lanes can hold those as well as rays. */
#pragma once

#include "base/list.h"
#include "base/quad.h"

enum {
    BVH_WIDTH = 16,
    BVH_MAX_DEPTH = 80, /* nodes from the root to any leaf */
};

typedef struct {
    Quad low, high;
} Box;

/* Rounding in a box test or a shape's test moves a hit by less than this share of its coordinates.
 */
static inline float box_padding(Box box) {
    Quad extreme = quad_max(-box.low, box.high);
    float greater = extreme[0] > extreme[1] ? extreme[0] : extreme[1];
    return 0x1p-20f * (greater > extreme[2] ? greater : extreme[2]);
}

typedef struct BvhNode BvhNode;

typedef enum { CHILD_NONE, CHILD_NODE, CHILD_TRIANGLES, CHILD_OBJECT } ChildKind;

/* A leaf's triangles are stored as rows of `count` words: x, y and z of the first corners, of the
 * second and of the third, and then their numbers in the mesh, with their flags on top. */
enum { TRIANGLE_NUMBER_ROW = 9, TRIANGLE_ROWS = 10, MAX_LEAF_TRIANGLES = 16 };

/* What traversal must know of a surface's material. */
enum {
    SURFACE_NON_OPAQUE = 1,
    SURFACE_SINGLE_SIDED = 2,
    SURFACE_SHARED = 4, /* by instances that may differ, so the material must be looked up */
    SURFACE_FLAGS_SHIFT = 28,
};

/* Rows are read and written a register at a time, so this many words follow the last. */
enum { SPARE_WORDS = 16 };

typedef struct {
    union {
        const BvhNode *node;
        const float *triangles;
    };
    uint32_t object;
    bool of_mesh, mirrored; /* mirrored triangles wind the other way than in their mesh */
    uint8_t count;
    uint8_t kind;
    /* A patch of surface fills little of its box. Its points p also lie in the slab
     * |slab.xyz . p + slab.w| <= 1, which is all of space if it is left zero. */
    Quad slab;
} BvhChild;

/* Boxes are a little larger than their content, so that rounding never hides a hit. An unused
 * slot has a negative size. */
struct BvhNode {
    _Alignas(64) float center[3][BVH_WIDTH];
    float half_size[3][BVH_WIDTH];
    BvhChild children[BVH_WIDTH];
};

/* What a tree is built from. */
typedef struct {
    Box box;
    BvhChild child;
} Leaf;

typedef LIST(Leaf) LeafList;
