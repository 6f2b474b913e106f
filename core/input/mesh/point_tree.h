/* A k-d tree over a polygon's corners, which finds the marked ones inside a triangle. */
#pragma once

#include "input/mesh/builder.h"

enum { POINTS_PER_LEAF = 8 };

typedef union {
    struct {
        double x, y;
    };
    double at[2];
} Vec2;

typedef struct {
    Vec2 low, high;
} Box2;

typedef struct {
    const Vec2 *points;
    uint32_t count, leaf_count;
    bool marked[MAX_POLYGON_CORNERS];
    uint16_t order[MAX_POLYGON_CORNERS];   /* the points, leaf by leaf */
    uint16_t leaf_of[MAX_POLYGON_CORNERS]; /* a node */

    /* Around each node's marked points. Node 1 is the root, and n has the children 2n and 2n + 1.
     */
    Box2 boxes[2 * MAX_POLYGON_CORNERS / POINTS_PER_LEAF];
} PointTree;

/* Positive if p is left of the line from a to b. */
static inline double side(Vec2 a, Vec2 b, Vec2 p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static inline bool same_point(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

/* The caller sets `marked` first, and later changes it only through point_tree_mark. */
void point_tree_build(PointTree *tree, const Vec2 *points, uint32_t count);
void point_tree_mark(PointTree *tree, uint32_t point, bool marked);

typedef struct {
    Vec2 a, b, c; /* counter-clockwise */
    bool (*accepts)(const void *context, uint32_t point);
    const void *context;
} PointQuery;

/* Whether the query accepts a marked point in or on its triangle, elsewhere than at a and c. */
bool point_tree_finds(const PointTree *tree, const PointQuery *query);
