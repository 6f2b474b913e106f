/* MTL in the classic look. */
#pragma once

#include "input/mtl/mtl.h"

/* The line that fills a slot, or NULL. */
const MapLine *mtl_phong_map(const Definition *definition, TextureSlot slot);

/* Follows mtl_apply_common. */
void mtl_apply_phong(const Definition *definition, Material *material);
