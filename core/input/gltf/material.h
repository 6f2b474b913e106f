/* Materials, with their KHR_materials extensions. */
#pragma once

#include "input/gltf/document.h"

typedef struct {
    Material record;
    uint32_t index;      /* in the asset */
    uint32_t uv_sets[2]; /* the n of TEXCOORD_n, for each of the mesh's sets that it reads */
    uint8_t uv_set_count;
    bool names_filter;
} GltfMaterial;

/* NULL on failure, or for NO_INDEX. */
const GltfMaterial *gltf_material(Gltf *gltf, uint32_t index);

/* Gives the asset the material that glTF prescribes for primitives without one, unless the option
 * `color` is to paint them. */
bool gltf_add_default_material(Gltf *gltf);
