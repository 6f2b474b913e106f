/* Finds the vertices that lie at one point, so that seams can be smoothed over. */
#pragma once

#include "scene/mesh.h"

typedef struct {
    Corners *triangles; /* by point; the mesh's own array if no two vertices coincide */
    uint32_t point_count;
} Welded;

bool weld(Job *job, const Mesh *mesh, Welded *welded);
