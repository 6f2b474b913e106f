#include "input/mtl/rules.h"

#include "input/mtl/common.h"
#include "input/mtl/phong.h"
#include "input/mtl/physical.h"
#include "input/mtl/surprises.h"

static bool complete_material(const Import *import, const void *origin, MaterialUse use,
                              Material *material) {
    const Definition *definition = origin;
    mtl_apply_common(import->scene, definition, material);
    if (scene_is_physical(import->scene))
        mtl_apply_physical(definition, import->options->colors, material);
    else
        mtl_apply_phong(definition, material);
    return !definition_is_literal(definition) ||
           mtl_warn_of_surprises(import->job, import->scene, definition, material, use);
}

static ImageNeed image_need(const Definition *definition, TextureSlot slot) {
    if (definition_is_literal(definition))
        return IMAGE_REQUIRED;
    bool muted = (slot == TEXTURE_SPECULAR_COLOR || slot == TEXTURE_EMISSION) &&
                 definition_mutes(definition, (MtlColor)slot);
    return muted ? IMAGE_IDLE : IMAGE_BY_SLOT;
}

static bool add_map(const Import *import, Asset *asset, const Definition *definition,
                    TextureSlot slot, Material *material) {
    const MapLine *line =
        (scene_is_physical(import->scene) ? mtl_physical_map : mtl_phong_map)(definition, slot);
    ImageNeed need = line ? image_need(definition, slot) : IMAGE_IDLE;
    line = line ? line : definition_map(definition, slot); /* still no unused file */
    if (!line)
        return true;
    ImageSource source = {line->file, definition_place(definition, line->line), line->content,
                          need};
    Texture texture = line->texture;
    return asset_add_image(import, asset, source, &texture.image) &&
           material_set_texture(import->job, material, slot, texture);
}

bool mtl_add_material(const Import *import, Asset *asset, const Definition *definition,
                      uint32_t *index) {
    AssetMaterial added = {.rules = complete_material,
                           .origin = definition,
                           .defined_at = definition_place(definition, definition->line),
                           .names_no_filter = !definition_is_literal(definition)};
    if (definition->name.data && !(added.material.name = job_string(import->job, definition->name)))
        return false;
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++)
        if (!add_map(import, asset, definition, slot, &added.material))
            return false;
    return asset_add_material(import, asset, added, index);
}
