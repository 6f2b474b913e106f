#include "scene/material.h"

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
