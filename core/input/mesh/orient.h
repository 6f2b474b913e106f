#pragma once

#include "scene/mesh.h"

/* Winds each closed shell that holds a medium so that its triangles face outwards; or inwards for a
 * hollow, which lies inside an odd number of shells of the same medium. `media` has a number for
 * each triangle, or NO_INDEX where it is opaque. */
bool orient_shells(Job *job, Mesh *mesh, const uint32_t *media);
