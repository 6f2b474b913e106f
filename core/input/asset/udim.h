/* UDIM: one image for each unit square of map coordinates, numbered 1001 + u + 10 v. */
#pragma once

#include "input/asset/asset.h"

/* Where a material's images have `<UDIM>` in their names, gives each face a copy of it that names
 * the face's own tile. The asset's materials are bound by now. */
bool asset_split_udim(const Import *import, Asset *asset);
