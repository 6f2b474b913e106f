/* CAD programs cut a flat face into slivers, whose areas say nothing of how much it should count
 * beside the fillet at its edge. Here triangles are joined into coplanar regions again. */
#pragma once

#include "input/mesh/weld.h"

/* What a triangle takes from its region. */
typedef struct {
    /* The square of its width: unlike the area, that is the same for all the facets of a cylinder,
     * however it was cut off. The model's own size counts as 1. */
    float weight;
    /* The sine of half the widest bend at which it is too broad for a facet of a round thing: the
     * circle of such facets would not fit in the model. */
    float breadth;
} Region;

/* One for each triangle. `regions` stays NULL for a mesh with few slivers and no broad triangle, or
 * one so fine that the difference wouldn't show. */
bool coplanar_regions(Job *job, const Mesh *mesh, Welded welded, Region **regions);
