/* Cuts a range of boxes in two, by the surface area heuristic. */
#pragma once

#include "base/job.h"
#include "trace/bvh.h"
#include "trace/kernel/vec.h"

/* While boxes are sorted, each carries its number in the spare lane of `low`. */
INLINE Box box_numbered(Box box, uint32_t number) {
    memcpy((float *)&box.low + 3, &number, sizeof number);
    return box;
}

INLINE uint32_t box_number(const Box *box) {
    return word_at((const float *)&box->low + 3);
}

typedef struct {
    int axis;
    float place;
} SplitPlane;

typedef struct {
    Box bounds;
    Quad largest; /* the greatest size of any one box, on each axis */
    Box *boxes;
    uint32_t count;
    uint32_t depth; /* the number of cuts that led here */
} BoxRange;

BoxRange range_of(Box *boxes, uint32_t count, uint32_t depth) PER_KERNEL(range_of);

/* Reorders a range of two boxes or more, leaves the first part in it, and returns the second.
 * Neither is empty, and no chain of cuts is longer than BVH_MAX_DEPTH. */
BoxRange range_split(Job *job, BoxRange *range) PER_KERNEL(range_split);

INLINE float half_area(Quad size) {
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}

INLINE Lanes half_areas(Vec size) {
    return size.x * (size.y + size.z) + size.y * size.z;
}

INLINE float box_half_area(Box box) {
    return half_area(box.high - box.low);
}
