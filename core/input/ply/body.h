/* From the records of a PLY body to a mesh. */
#pragma once

#include "input/asset/asset.h"
#include "input/ply/layout.h"

/* Adds the mesh and its instance, or dots if there are no faces. The asset must have a material
 * for each of the layout's textures. */
bool ply_read_body(Import *import, PlyLayout *layout, Asset *asset);
