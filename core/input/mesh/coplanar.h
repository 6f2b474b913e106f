/* CAD programs cut a flat face into slivers, whose areas say nothing of how much it should count
 * beside the fillet at its edge. Here triangles are joined into coplanar regions again. */
#pragma once

#include "input/mesh/weld.h"

/* For each triangle, the square of its region's width: unlike the area, that is the same for all
 * the facets of a cylinder, however it was cut off. The model's own size counts as 1.
 *
 * `weights` stays NULL for a mesh with few slivers and no broad triangle, or one so fine that the
 * difference wouldn't show. */
bool coplanar_weights(Job *job, const Mesh *mesh, Welded welded, float **weights);
