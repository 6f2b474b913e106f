#include "scene/material.h"

#include <math.h>

#include "base/memory.h"

Material material_phong(void) {
    return (Material){.model = REFLECTION_PHONG, .ior = 1, .opacity = 1, .bump_strength = 1};
}

Material material_metallic_roughness(void) {
    return (Material){.color = color_grey(1),
                      .specular_color = color_grey(1),
                      .ior = 1.5f,
                      .opacity = 1,
                      .alpha_cutoff = 0.5f,
                      .bump_strength = 1,
                      .model = REFLECTION_METALLIC_ROUGHNESS,
                      .pbr = {.roughness = 1,
                              .specular = 1,
                              .occlusion_strength = 1,
                              .clearcoat_normal_strength = 1,
                              .film_ior = 1.3f,
                              .film_thickness = {100, 400}}};
}

bool material_set_texture(Job *job, Material *material, TextureSlot slot, Texture texture) {
    if (!material->textures)
        material->textures = job_calloc(job, TEXTURE_SLOTS, sizeof(Texture));
    if (!material->textures)
        return false;
    texture.srgb = slot <= TEXTURE_EMISSION || slot == TEXTURE_SHEEN_COLOR;
    material->textures[slot] = texture;
    material->textured |= 1U << slot;
    return true;
}

/* Blinn's exponent for a GGX lobe is 2 / alpha^2 - 2 (Walter and others 2007). */
static void convert_to_phong(Material *material) {
    MetallicRoughness pbr = material->pbr;
    float roughness = pbr.glossiness ? 1 - pbr.roughness : pbr.roughness;
    float alpha = fmaxf(roughness * roughness, 0.03f);
    bool metal = pbr.metallic > 0.5f && !material_texture(material, TEXTURE_METALLIC);
    bool glass = pbr.transmission > 0.5f && !metal;
    material->specular_color =
        color_scale(metal ? material->color : color_grey(0.2f), 1 - roughness);
    material->phong = (Phong){.ambient = material->color,
                              .transmission = glass ? material->color : color_grey(0),
                              .exponent = 2 / (alpha * alpha) - 2,
                              .ambient_is_color = true,
                              .highlight = true,
                              .reflects = (metal || glass) && roughness < 0.3f};
    material->ior = glass && pbr.volume && material->ior > 0 ? material->ior : 1;
    material->color = glass && !material->unlit ? color_grey(0) : material->color;
    material->textured &= (2U << TEXTURE_BUMP) - 1;
}

void material_convert(Material *material, ReflectionModel model) {
    if (material->model == model)
        return;
    if (model == REFLECTION_PHONG)
        convert_to_phong(material);
    else
        material->pbr = (MetallicRoughness){.roughness = 1};
    material->model = model;
}
