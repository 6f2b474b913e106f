/* MTL as the metallic-roughness material. */
#pragma once

#include "input/mtl/mtl.h"
#include "scene/options.h"

/* The line that fills a slot, or NULL. */
const MapLine *mtl_physical_map(const Definition *definition, TextureSlot slot);

/* Follows mtl_apply_common. */
void mtl_apply_physical(const Definition *definition, ColorSpace colors, Material *material);
