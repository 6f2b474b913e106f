#pragma once

#include "input/mesh/builder.h"

/* Gives the mesh its origin, bounds and positions from the vertices that triangles use, and
 * renumbers the triangles to match. `new_numbers` becomes NULL if all are used, and otherwise an
 * array for the caller to free, with NO_INDEX for each unused vertex. */
bool positions_settle(MeshBuilder *builder, uint32_t **new_numbers);
