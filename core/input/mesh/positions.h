#pragma once

#include "input/mesh/draft.h"

/* Gives the mesh its origin, bounds, positions and colours from the vertices that triangles use,
 * and renumbers the triangles to match. */
bool positions_settle(Draft *draft);
