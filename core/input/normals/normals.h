#pragma once

#include "input/mesh/draft.h"

/* Gives smooth normals to the triangles that have none, or unusable ones, as their groups ask. */
bool normals_complete(Draft *draft);
