/* A linear BVH over a soup (Lauterbach and others 2009), for questions about what lies near. */
#pragma once

#include "diff/soup.h"
#include "trace/bvh.h"

typedef struct {
    Box box;
    uint32_t first, count; /* a leaf's run of `order`; with count 0, the second child's index */
} FaceNode;

typedef struct {
    const Soup *soup;
    uint32_t *order;
    LIST(FaceNode) nodes; /* a first child follows its parent */
} FaceTree;

typedef LIST(uint32_t) FaceList;

/* It doesn't use the pool, so that two can be built at once. */
bool face_tree_build(Job *job, const Soup *soup, FaceTree *tree);
void face_tree_free(Job *job, FaceTree *tree);

/* Replaces the list by at least the faces that come within `margin` of this one. */
bool face_tree_near(Job *job, const FaceTree *tree, const Face *face, float margin,
                    FaceList *found);

/* Whether a ray meets any face farther along than `margin`. */
bool face_tree_occludes(const FaceTree *tree, Vec3 origin, Vec3 direction, double margin);

static inline Quad quad_of(Float3 point) {
    return (Quad){point.at[0], point.at[1], point.at[2], 0};
}

static inline Box box_of_face(const Face *face) {
    Quad a = quad_of(face->at[0]), b = quad_of(face->at[1]), c = quad_of(face->at[2]);
    return (Box){quad_min(quad_min(a, b), c), quad_max(quad_max(a, b), c)};
}

static inline Box box_join(Box a, Box b) {
    return (Box){quad_min(a.low, b.low), quad_max(a.high, b.high)};
}

static inline bool boxes_meet(Box a, Box b, float margin) {
    QuadBits apart = quad_max(a.low - b.high, b.low - a.high) > margin;
    return !(apart[0] | apart[1] | apart[2]);
}

#define EMPTY_BOX ((Box){quad_all(INFINITY), quad_all(-INFINITY)})
