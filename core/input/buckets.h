/* The corners of a mesh's triangles, sorted by their points. Workers first deal them into buckets
 * of consecutive points; then each sorts whole buckets within its cache. */
#pragma once

#include "base/list.h"
#include "input/weld.h"

enum { POINTS_PER_BUCKET = 2048 };

/* A corner is its triangle's number times four, plus its own. */
static inline uint32_t corner_triangle(uint32_t corner) {
    return corner >> 2;
}

static inline uint32_t corner_place(uint32_t corner) {
    return corner & 3;
}

typedef struct {
    Welded welded;
    uint32_t triangle_count;
    size_t count, part_count; /* of buckets, and of the parts in which triangles are dealt */
    uint32_t *ends;           /* [part][bucket]: where that part's corners end */
    uint32_t *corners;
} Buckets;

/* The bucket's point p has corners[p ? ends[p - 1] : 0] up to corners[ends[p]], in rising order. */
typedef struct {
    LIST(uint32_t) corners;
    uint32_t ends[POINTS_PER_BUCKET];
} SortedBucket;

bool buckets_fill(Job *job, Welded welded, uint32_t triangle_count, Buckets *buckets);
void buckets_free(Job *job, Buckets *buckets);

/* `sorted` starts zeroed, and may be used again. */
bool bucket_sort(Job *job, const Buckets *buckets, size_t bucket, SortedBucket *sorted);
