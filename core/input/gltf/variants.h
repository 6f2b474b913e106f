/* KHR_materials_variants. */
#pragma once

#include "input/gltf/document.h"

/* Lists the variants in the asset, and chooses the one that the options name. */
bool gltf_read_variants(Gltf *gltf);

/* The index of a primitive's material in the chosen variant, or NO_INDEX. */
uint32_t gltf_primitive_material(const Gltf *gltf, const cJSON *primitive);
