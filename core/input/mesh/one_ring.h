/* The one-ring of a point: the triangles around it, sorted into smoothing fans that each share a
 * normal there. */
#pragma once

#include "base/list.h"
#include "input/mesh/corner.h"
#include "input/mesh/winding.h"

/* A hair over 40 degrees, so that all edges of a nine-sided prism agree. */
#define CREASE_COSINE 0.7658

/* From 25 degrees, an edge is a crease too if a face beside it is too broad for a facet of a round
 * thing. Facets that are w across and bend by an angle a make a circle of w / sin(a / 2) across,
 * which must fit in the model. */
#define BROAD_CREASE_COSINE 0.9063

static inline double largest_circle(const Mesh *mesh) {
    return 1.1 * vec3_middle(bounds_size(mesh->bounds));
}

static inline double half_angle_sine(double cosine) {
    return sqrt((1 - cosine) / 2);
}

/* One triangle's share of the ring. */
typedef struct {
    Vec3 normal; /* of unit length */
    double weight;
    float
        breadth[2]; /* across the edge to each point of the rim, as a share of the largest circle */
    uint32_t group;
    uint32_t rim[2];        /* the next and the previous point of the triangle */
    uint32_t corner, extra; /* for the caller */

    /* The results. */
    Vec3 fan_normal; /* if this wedge is the root of its fan */
    bool alone;      /* it fits the fan's normal badly, and keeps its own */
} Wedge;

/* Where a wedge meets the edge from the centre to a point of the rim. */
typedef struct {
    uint32_t point, wedge_side;
} Spoke;

/* A zeroed ring is empty, and one ring can serve many points in turn. */
typedef struct {
    LIST(Wedge) wedges;
    LIST(FaceLink) fans; /* for each wedge, a link straight to the root of its fan */
    LIST(Spoke) spokes;
    uint64_t seed;
} OneRing;

/* A checkpoint for loops over wedges, of which one point may have millions. */
static inline bool ring_continues(Job *job, size_t wedge) {
    return (wedge + 1) % 65536 || job_continues(job);
}

/* Sets the fans and each wedge's results. Fans end at creases and between smoothing groups. */
bool ring_split(Job *job, OneRing *ring);

void ring_free(Job *job, OneRing *ring);
