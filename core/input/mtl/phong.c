#include "input/mtl/phong.h"

#include "input/mtl/common.h"

/* The course's `decal` colours Ka as well as Kd. */
const MapLine *mtl_phong_map(const Definition *definition, TextureSlot slot) {
    const MapLine *own = definition_map(definition, slot);
    const MapLine *color = definition_map(definition, TEXTURE_COLOR);
    if (slot != TEXTURE_AMBIENT)
        return slot <= TEXTURE_BUMP ? own : NULL;
    if (!definition_is_literal(definition))
        return NULL;
    return !own && color && color->second_choice ? color : own;
}

void mtl_apply_phong(const Definition *definition, Material *material) {
    bool literal = definition_is_literal(definition);
    float exponent = definition_exponent(definition, material_texture(material, TEXTURE_EXPONENT));
    material->model = REFLECTION_PHONG;
    material->phong = (Phong){
        .ambient = literal ? definition_color(definition, MTL_KA) : material->color,
        .transmission =
            definition_refracts(definition) ? definition_color(definition, MTL_TF) : color_grey(0),
        .exponent = exponent,
        .ambient_is_color = !literal,
        .highlight = literal || (definition_illum(definition) >= 2 && exponent > 0),
        .reflects = definition_reflects(definition),
    };
}
