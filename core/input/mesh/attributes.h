#pragma once

#include "input/mesh/builder.h"

/* Makes the attributes that have one value a vertex follow the positions, cleans their values, and
 * gives them corners. `new_numbers` is from positions_settle. */
bool attributes_settle(MeshBuilder *builder, const uint32_t *new_numbers);
