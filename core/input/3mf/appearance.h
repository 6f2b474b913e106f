/* From a triangle's properties to a material, with colours or map coordinates for its corners. */
#pragma once

#include "input/3mf/reader.h"

/* The indices must be within the group. */
bool threemf_appearance(ThreeMf *reader, const XmlElement *triangle, const Resource *group,
                        const uint32_t indices[3], SurfaceProperty *appearance);

/* A material of one colour; NO_INDEX for 0, which stands for none. */
bool threemf_plain_material(ThreeMf *reader, uint32_t color, uint32_t *material);

static inline Quad texel_levels(uint32_t texel) {
    return (Quad){texel & 255, texel >> 8 & 255, texel >> 16 & 255, texel >> 24};
}
