/* The shells of a mesh: the sets of triangles that hang together by their edges. */
#pragma once

#include "scene/mesh.h"

/* A triangle, and a node of a union-find forest whose links say whether the winding turns over. */
typedef struct {
    uint32_t shell; /* in the end, the triangle that names its shell */
    bool reversed;  /* it is wound against that one */
    bool open;      /* for that one: the shell has a border, or only one side */
} ShellFace;

/* One for each triangle, or NULL on failure. Where more than two triangles share an edge, the two
 * of one medium are joined; `media` is as in orient.h. */
ShellFace *shells_find(Job *job, const Mesh *mesh, const uint32_t *media);
