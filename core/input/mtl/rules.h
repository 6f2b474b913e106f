/* From MTL definitions to materials, by the literal rules or by the exporter rules. */
#pragma once

#include "input/asset/asset.h"
#include "input/mtl/mtl.h"

/* Adds the definition to the asset, with its maps. The rules apply once those are decoded. */
bool mtl_add_material(const Import *import, Asset *asset, const Definition *definition,
                      uint32_t *index);
