#pragma once

#include "input/mesh/builder.h"

/* Gives smooth normals to the triangles that have none, or unusable ones, as their groups ask. */
bool normals_complete(MeshBuilder *builder);
