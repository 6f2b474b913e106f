/* The normals at the points of one bucket: one for each smooth sheet that meets there. */
#pragma once

#include "input/normals/buckets.h"
#include "input/normals/star.h"

/* A corner that takes an extra normal in place of its point's. */
typedef struct {
    uint32_t corner, extra;
} Patch;

typedef struct {
    LIST(Float3) normals;
    LIST(Patch) patches;
} Extras;

typedef float Float4 __attribute__((vector_size(16)));

/* The faces around a point, summed up. That is enough for all but the points on creases. */
typedef struct {
    Float4 sum;       /* of their weighted normals */
    Float4 low, high; /* the box around their unit normals */
    uint32_t groups_or, groups_and;
    uint32_t count;       /* of corners, also of faces that don't take part */
    uint32_t next_sorted; /* for a point on a crease: where its next corner goes; else NO_INDEX */
} Tally;

/* One worker's memory. */
typedef struct {
    LIST(uint32_t) sorted;
    Star star;
    _Alignas(64) Tally tallies[POINTS_PER_BUCKET];
} SheetScratch;

typedef struct {
    const Draft *draft;
    const Corners *points; /* the welded triangles */
    const float *weights;  /* optional, one a triangle; without them, triangles weigh their area */
} Surface;

/* Writes a normal for each of the bucket's points, and adds the further ones to `extras`. */
bool sheets_find(Surface surface, Bucket bucket, SheetScratch *scratch, Float3 *normals,
                 Extras *extras);

void sheet_scratch_begin(SheetScratch *scratch);
void sheet_scratch_free(Job *job, SheetScratch *scratch);
