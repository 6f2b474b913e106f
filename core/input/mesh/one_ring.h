/* The one-ring of a point: the triangles around it, sorted into smoothing fans that each share a
 * normal there. */
#pragma once

#include "base/list.h"
#include "input/mesh/corner.h"

/* A hair over 40 degrees, so that all edges of a nine-sided prism agree. */
#define CREASE_COSINE 0.7658

/* One triangle's share of the ring. */
typedef struct {
    Vec3 normal; /* of unit length */
    double weight;
    uint32_t group;
    uint32_t rim[2];        /* the next and the previous point of the triangle */
    uint32_t corner, extra; /* for the caller */

    /* The results. A fan is named by one of its wedges, which holds the fan's normal. */
    uint32_t fan;
    Vec3 fan_normal;
    bool reversed; /* wound against the wedge that `fan` names */
    bool alone;    /* it fits the fan's normal badly, and keeps its own */
} Wedge;

/* Where a wedge meets the edge from the centre to a point of the rim. */
typedef struct {
    uint32_t point, wedge_side;
} Spoke;

/* A zeroed ring is empty, and one ring can serve many points in turn. */
typedef struct {
    LIST(Wedge) wedges;
    LIST(Spoke) spokes;
    uint64_t seed;
} OneRing;

/* A checkpoint for loops over wedges, of which one point may have millions. */
static inline bool ring_continues(Job *job, size_t wedge) {
    return (wedge + 1) % 65536 || job_continues(job);
}

/* Sets each wedge's results. Fans end at creases and between smoothing groups. */
bool ring_split(Job *job, OneRing *ring);

void ring_free(Job *job, OneRing *ring);
