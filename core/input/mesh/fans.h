/* The normals at the points of one bucket: one for each smoothing fan that meets there. */
#pragma once

#include "input/mesh/buckets.h"
#include "input/mesh/one_ring.h"

/* A corner that takes an extra normal in place of its point's. */
typedef struct {
    uint32_t corner, extra;
} SplitCorner;

typedef struct {
    LIST(Float3) normals;
    LIST(SplitCorner) corners;
} Extras;

/* The faces around a point, summed up. That is enough for all but the points on creases. */
typedef struct {
    Quad weighted;  /* the sum of their weighted normals */
    Quad low, high; /* the box around their unit normals */
    uint32_t groups_or, groups_and;
    uint32_t count;       /* of corners, also of faces that don't take part */
    uint32_t next_sorted; /* for a point on a crease: where its next corner goes; else NO_INDEX */
} NormalSum;

/* One worker's memory. */
typedef struct {
    LIST(uint32_t) sorted;
    OneRing ring;
    _Alignas(64) NormalSum sums[POINTS_PER_BUCKET];
} FanScratch;

typedef struct {
    const MeshBuilder *builder;
    const Corners *points; /* the welded triangles */
    const float *weights;  /* optional, one a triangle; without them, triangles weigh their area */
    double area_scale;     /* brings the weights of a model of any size within a float's range */
    double largest_circle;
    Bucket bucket;
    FanScratch *scratch;
} FanFinder;

/* Writes a normal for each of the bucket's points, and adds the further ones to `extras`. */
bool fans_find(FanFinder finder, Float3 *normals, Extras *extras);
