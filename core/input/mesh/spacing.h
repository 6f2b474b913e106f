/* How far apart the points of a cloud lie, and an even choice among them. Points that aren't
 * finite are passed over. */
#pragma once

#include "base/list.h"
#include "base/vector.h"

/* Both are medians, so outliers don't count. They are 0 if all points coincide. */
typedef struct {
    double near; /* to a point's fourth neighbour: on a surface, the side of its share */
    double far;  /* between any two points */
} Spacing;

/* The spacing that at most `most` of the points would have. */
bool points_spacing(Job *job, const Vec3 *points, size_t count, size_t most, Spacing *spacing);

typedef LIST(uint32_t) PointList;

/* Keeps the first point in each cell of a grid, whose `cell` size grows until at most `most` are
 * kept. */
bool points_thin(Job *job, const Vec3 *points, size_t count, size_t most, double *cell,
                 PointList *kept);
