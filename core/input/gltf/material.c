/* A texture whose factor is zero can't show, so it isn't read, and its image is not decoded. */
#include "input/gltf/material.h"

#include <float.h>

#include "input/gltf/extensions.h"
#include "input/gltf/json.h"
#include "input/gltf/texture.h"

/* Far above any real value, and far enough below a float's limit to be multiplied. */
#define LARGEST 1e12

typedef struct {
    Gltf *gltf;
    GltfMaterial *material;
    const cJSON *json; /* the material, or one of its extensions; may be NULL */
} MaterialReader;

static MaterialReader extension(MaterialReader reader, const char *name) {
    reader.json = gltf_extension(reader.gltf, reader.json, name);
    return reader;
}

static MaterialReader member(MaterialReader reader, const char *key) {
    reader.json = gltf_object(reader.gltf, reader.json, key);
    return reader;
}

static float clamp(double value, double low, double high) {
    return (float)fmin(fmax(value, low), high);
}

static float amount(MaterialReader reader, const char *key, double otherwise) {
    return clamp(gltf_number(reader.gltf, reader.json, key, otherwise), 0, LARGEST);
}

static float fraction(MaterialReader reader, const char *key, double otherwise) {
    return fminf(amount(reader, key, otherwise), 1);
}

static Color clamp_color(const double rgb[3], double high) {
    return (Color){clamp(rgb[0], 0, high), clamp(rgb[1], 0, high), clamp(rgb[2], 0, high)};
}

static Color color(MaterialReader reader, const char *key, double otherwise, double high) {
    double rgb[3] = {otherwise, otherwise, otherwise};
    gltf_numbers(reader.gltf, reader.json, key, 3, rgb);
    return clamp_color(rgb, high);
}

static void texture(MaterialReader reader, const char *key, TextureSlot slot, Channel channel) {
    gltf_read_texture(reader.gltf, reader.material, reader.json, key, slot, channel);
}

/* A factor from 0 to 1, and the texture that multiplies it. */
static float textured(MaterialReader reader, const char *factor_key, double otherwise,
                      const char *texture_key, TextureSlot slot, Channel channel) {
    float factor = fraction(reader, factor_key, otherwise);
    if (factor > 0)
        texture(reader, texture_key, slot, channel);
    return factor;
}

static Color textured_color(MaterialReader reader, Color factor, const char *key,
                            TextureSlot slot) {
    if (!color_is_black(factor))
        texture(reader, key, slot, CHANNEL_RED);
    return factor;
}

/* Returns its strength. */
static float normal_map(MaterialReader reader, const char *key, TextureSlot slot) {
    double scale = gltf_number(reader.gltf, member(reader, key).json, "scale", 1);
    if (scale != 0)
        texture(reader, key, slot, CHANNEL_RED);
    return clamp(scale, -LARGEST, LARGEST);
}

static void read_base_color(MaterialReader reader, const char *factor_key, const char *texture_key,
                            Material *material) {
    double rgba[4] = {1, 1, 1, 1};
    gltf_numbers(reader.gltf, reader.json, factor_key, 4, rgba);
    material->color = textured_color(reader, clamp_color(rgba, 1), texture_key, TEXTURE_COLOR);
    if (material->alpha_mode == ALPHA_OPAQUE)
        return;
    material->opacity = clamp(rgba[3], 0, 1);
    texture(reader, texture_key, TEXTURE_OPACITY, CHANNEL_ALPHA);
}

static void read_metallic_roughness(MaterialReader reader, MetallicRoughness *pbr) {
    const char *key = "metallicRoughnessTexture";
    pbr->metallic = textured(reader, "metallicFactor", 1, key, TEXTURE_METALLIC, CHANNEL_BLUE);
    pbr->roughness = textured(reader, "roughnessFactor", 1, key, TEXTURE_ROUGHNESS, CHANNEL_GREEN);
}

static void read_specular_glossiness(MaterialReader reader, Material *material) {
    const char *key = "specularGlossinessTexture";
    read_base_color(reader, "diffuseFactor", "diffuseTexture", material);
    material->ior = 0;
    material->specular_color =
        textured_color(reader, color(reader, "specularFactor", 1, 1), key, TEXTURE_SPECULAR_COLOR);
    material->pbr.glossiness = true;
    material->pbr.roughness =
        textured(reader, "glossinessFactor", 1, key, TEXTURE_ROUGHNESS, CHANNEL_ALPHA);
}

static void read_emission(MaterialReader reader, Material *material) {
    float strength =
        amount(extension(reader, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    Color factor = color_scale(color(reader, "emissiveFactor", 0, 1000), strength);
    material->emission = textured_color(reader, factor, "emissiveTexture", TEXTURE_EMISSION);
}

static void read_occlusion(MaterialReader reader, MetallicRoughness *pbr) {
    pbr->occlusion_strength = fraction(member(reader, "occlusionTexture"), "strength", 1);
    if (pbr->occlusion_strength > 0)
        texture(reader, "occlusionTexture", TEXTURE_OCCLUSION, CHANNEL_RED);
}

static void read_specular(MaterialReader reader, Material *material) {
    material->pbr.specular =
        textured(reader, "specularFactor", 1, "specularTexture", TEXTURE_SPECULAR, CHANNEL_ALPHA);
    if (material->pbr.specular > 0)
        material->specular_color =
            textured_color(reader, color(reader, "specularColorFactor", 1, LARGEST),
                           "specularColorTexture", TEXTURE_SPECULAR_COLOR);
}

static void read_transmission(MaterialReader reader, MetallicRoughness *pbr) {
    pbr->transmission = textured(reader, "transmissionFactor", 0, "transmissionTexture",
                                 TEXTURE_TRANSMISSION, CHANNEL_RED);
}

/* Rays measure the thickness, so its factor only says that there is one, and its map is idle. */
static void read_volume(MaterialReader reader, MetallicRoughness *pbr) {
    Color passing = color(reader, "attenuationColor", 1, 1);
    float distance = amount(reader, "attenuationDistance", 0);
    pbr->volume = amount(reader, "thicknessFactor", 0) > 0;
    if (!pbr->volume || distance == 0)
        return;
    double absorption[3] = {-log(passing.r + DBL_MIN) / distance,
                            -log(passing.g + DBL_MIN) / distance,
                            -log(passing.b + DBL_MIN) / distance};
    pbr->absorption = clamp_color(absorption, LARGEST);
}

static void read_clearcoat(MaterialReader reader, MetallicRoughness *pbr) {
    pbr->clearcoat =
        textured(reader, "clearcoatFactor", 0, "clearcoatTexture", TEXTURE_CLEARCOAT, CHANNEL_RED);
    if (pbr->clearcoat == 0)
        return;
    pbr->clearcoat_roughness =
        textured(reader, "clearcoatRoughnessFactor", 0, "clearcoatRoughnessTexture",
                 TEXTURE_CLEARCOAT_ROUGHNESS, CHANNEL_GREEN);
    pbr->clearcoat_normal_strength =
        normal_map(reader, "clearcoatNormalTexture", TEXTURE_CLEARCOAT_NORMAL);
}

static void read_sheen(MaterialReader reader, MetallicRoughness *pbr) {
    pbr->sheen_color = textured_color(reader, color(reader, "sheenColorFactor", 0, 1),
                                      "sheenColorTexture", TEXTURE_SHEEN_COLOR);
    if (!color_is_black(pbr->sheen_color))
        pbr->sheen_roughness = textured(reader, "sheenRoughnessFactor", 0, "sheenRoughnessTexture",
                                        TEXTURE_SHEEN_ROUGHNESS, CHANNEL_ALPHA);
}

static void read_anisotropy(MaterialReader reader, MetallicRoughness *pbr) {
    pbr->anisotropy = textured(reader, "anisotropyStrength", 0, "anisotropyTexture",
                               TEXTURE_ANISOTROPY, CHANNEL_BLUE);
    pbr->anisotropy_rotation =
        (float)fmod(gltf_number(reader.gltf, reader.json, "anisotropyRotation", 0), 2 * M_PI);
}

static void read_iridescence(MaterialReader reader, MetallicRoughness *pbr) {
    pbr->iridescence = textured(reader, "iridescenceFactor", 0, "iridescenceTexture",
                                TEXTURE_IRIDESCENCE, CHANNEL_RED);
    if (pbr->iridescence == 0)
        return;
    pbr->film_ior = fmaxf(amount(reader, "iridescenceIor", 1.3), 1);
    pbr->film_thickness[0] = amount(reader, "iridescenceThicknessMinimum", 100);
    pbr->film_thickness[1] = amount(reader, "iridescenceThicknessMaximum", 400);
    texture(reader, "iridescenceThicknessTexture", TEXTURE_FILM_THICKNESS, CHANNEL_GREEN);
}

static void read_layers(MaterialReader reader, Material *material) {
    MetallicRoughness *pbr = &material->pbr;
    material->ior = amount(extension(reader, "KHR_materials_ior"), "ior", 1.5);
    read_specular(extension(reader, "KHR_materials_specular"), material);
    read_transmission(extension(reader, "KHR_materials_transmission"), pbr);
    read_volume(extension(reader, "KHR_materials_volume"), pbr);
    read_clearcoat(extension(reader, "KHR_materials_clearcoat"), pbr);
    read_sheen(extension(reader, "KHR_materials_sheen"), pbr);
    read_anisotropy(extension(reader, "KHR_materials_anisotropy"), pbr);
    read_iridescence(extension(reader, "KHR_materials_iridescence"), pbr);
}

static void read_surface(MaterialReader reader, Material *material) {
    MaterialReader base = member(reader, "pbrMetallicRoughness");
    MaterialReader glossy = extension(reader, "KHR_materials_pbrSpecularGlossiness");
    material->unlit = extension(reader, "KHR_materials_unlit").json;
    if (glossy.json && !material->unlit) {
        read_specular_glossiness(glossy, material);
    } else {
        read_base_color(base, "baseColorFactor", "baseColorTexture", material);
        if (material->unlit)
            return;
        read_metallic_roughness(base, &material->pbr);
        read_layers(reader, material);
    }
    material->bump_strength = normal_map(reader, "normalTexture", TEXTURE_BUMP);
    read_emission(reader, material);
    read_occlusion(reader, &material->pbr);
}

/* With no JSON, it makes the default material. */
static bool load_material(Gltf *gltf, const cJSON *json, uint32_t index, void *result) {
    static const char *const ALPHA_MODES[] = {
        [ALPHA_OPAQUE] = "OPAQUE", [ALPHA_MASK] = "MASK", [ALPHA_BLEND] = "BLEND", NULL};
    GltfMaterial *loaded = result;
    MaterialReader reader = {gltf, loaded, json};
    Material *material = &loaded->record;
    (void)index;
    *material = material_metallic_roughness();
    material->name = gltf_name(gltf, json, "name");
    material->alpha_mode = gltf_choice(gltf, json, "alphaMode", ALPHA_MODES);
    material->alpha_cutoff = amount(reader, "alphaCutoff", 0.5);
    read_surface(reader, material);
    material->single_sided = !gltf_boolean(gltf, json, "doubleSided", false);
    if (material->pbr.anisotropy > 0 && !loaded->uv_set_count)
        loaded->uv_set_count = 1; /* to give the tangents a direction */
    return gltf_warn_of_material_extensions(gltf, json) &&
           asset_add_material(gltf->import, gltf->asset,
                              (AssetMaterial){*material, .defined_at = gltf_place(gltf),
                                              .names_no_filter = !loaded->names_filter},
                              &loaded->index);
}

const GltfMaterial *gltf_material(Gltf *gltf, uint32_t index) {
    return gltf_load(gltf, MATERIALS, index, sizeof(GltfMaterial), load_material);
}

bool gltf_add_default_material(Gltf *gltf) {
    GltfMaterial material = {0};
    if (gltf->import->options->color.given)
        return true;
    if (!load_material(gltf, NULL, NO_INDEX, &material))
        return false;
    gltf->asset->default_material = material.index;
    return true;
}
