/* The corners of a mesh's triangles, dealt into buckets of consecutive points. Whoever takes a
 * bucket has those points to itself, and few enough of them to keep in its cache. */
#pragma once

#include "input/mesh/corner.h"
#include "input/mesh/weld.h"

enum { POINTS_PER_BUCKET = 2048 };

typedef struct {
    Welded welded;
    uint32_t triangle_count;
    size_t count, part_count; /* of buckets, and of the parts in which triangles are dealt */
    uint32_t *ends;           /* [part][bucket]: where that part's corners end */
    uint32_t *corners;
} Buckets;

typedef struct {
    const uint32_t *begin, *end; /* its corners, in rising order */
    uint32_t first_point, point_count;
} Bucket;

bool buckets_fill(Job *job, Welded welded, uint32_t triangle_count, Buckets *buckets);
void buckets_free(Job *job, Buckets *buckets);

Bucket bucket_at(const Buckets *buckets, size_t index);
