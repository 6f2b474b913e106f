/* The shells of a mesh: the sets of triangles that hang together by their edges. */
#pragma once

#include "input/mesh/winding.h"
#include "scene/mesh.h"

/* For each triangle, a link straight to the root of its shell, which is marked if the shell is
 * open: it has a border, or only one side. NULL on failure.
 *
 * Where more than two triangles share an edge, the two
 * of one medium are joined; `media` is as in orient.h. */
FaceLink *shells_find(Job *job, const Mesh *mesh, const uint32_t *media);
