#include "input/mtl/physical.h"

#include "image/srgb.h"
#include "input/mtl/common.h"

/* What a dielectric of index 1.5 reflects head-on. */
#define USUAL_REFLECTANCE 0.04F

/* The classic look's mirrors and glass are sharp whatever their Ns. This much keeps a highlight. */
#define POLISHED 0.05F

/* An exporter's matte is a dielectric this rough. It shows no highlight, but black keeps its form,
 * and the tone map finds the reflection that it takes off. A scene's own matte is Lambert's. */
#define MATTE 0.75F

static float unit_range(float value) {
    return fminf(fmaxf(value, 0), 1);
}

static float largest_of(Color color) {
    return fmaxf(color.r, fmaxf(color.g, color.b));
}

static float mean_of(Color color) {
    return (color.r + color.g + color.b) / 3;
}

static Color each_of(Color color, float (*change)(float)) {
    return (Color){change(color.r), change(color.g), change(color.b)};
}

static bool is_blenders(const Definition *definition) {
    return definition->library->from_blender && !definition_is_literal(definition);
}

static bool states(const Definition *definition, MtlScalar scalar, TextureSlot slot) {
    return definition->has_scalar[scalar] || definition_map(definition, slot);
}

/* A scene written for flat shading gives its colours only as Ka. */
static bool is_colored_by_ka(const Definition *definition) {
    return definition_is_literal(definition) && !definition->has_color[MTL_KD] &&
           !color_is_black(definition_color(definition, MTL_KA));
}

const MapLine *mtl_physical_map(const Definition *definition, TextureSlot slot) {
    const MapLine *own = definition_map(definition, slot);
    const MapLine *ambient = definition_map(definition, TEXTURE_AMBIENT);
    bool by_exponent = !states(definition, MTL_PR, TEXTURE_ROUGHNESS);
    if (slot == TEXTURE_AMBIENT)
        return NULL;
    if (slot == TEXTURE_EXPONENT)
        return by_exponent && !is_blenders(definition) ? own : NULL;
    if (slot == TEXTURE_COLOR && !own && is_colored_by_ka(definition))
        return ambient;
    if (slot == TEXTURE_ROUGHNESS && by_exponent && is_blenders(definition))
        return definition_map(definition, TEXTURE_EXPONENT);
    return own;
}

/* Colours above 1 are amounts of light, and so were never encoded. */
static Color linear_color(const Definition *definition, ColorSpace colors, Color color) {
    bool srgb = colors == COLORS_AUTO ? !definition->library->linear_colors : colors == COLORS_SRGB;
    return srgb && !definition_is_literal(definition) && largest_of(color) <= 1
               ? each_of(color, srgb_decode)
               : color;
}

/* Sets what is reflected head-on, as a multiple of the usual. A faint one fades at grazing angles
 * too, or a matte surface would keep a bright rim. */
static void set_specular(Material *material, Color multiple) {
    float strength = unit_range(2 * largest_of(multiple));
    material->pbr.specular = strength;
    material->specular_color = strength > 0 ? color_scale(multiple, 1 / strength) : color_grey(1);
    if (strength == 0)
        material_clear_texture(material, TEXTURE_SPECULAR_COLOR);
}

/* Undoes what Blender's exporter does to its Principled BSDF. */
static void from_blender(const Definition *definition, Material *material) {
    float illum = definition_illum(definition);
    float gloss = sqrtf(unit_range(definition->scalars[MTL_NS] / 1000));
    material->pbr.roughness = material_texture(material, TEXTURE_ROUGHNESS) ? 1 : 1 - gloss;
    if (illum == 3 || illum == 6)
        material->pbr.metallic = unit_range(mean_of(definition_color(definition, MTL_KA)));
    Texture *specular = material_texture(material, TEXTURE_SPECULAR_COLOR);
    if (specular)
        specular->srgb = false;
    set_specular(material, color_scale(specular ? color_grey(1) : material->specular_color, 2));
    if (material->pbr.specular == 0 && gloss == 0 &&
        !material_texture(material, TEXTURE_ROUGHNESS)) {
        material->pbr.roughness = MATTE;
        material->pbr.specular = 1;
    }
}

/* Blinn's exponent n matches a width of alpha = sqrt(2 / (n + 2)) (Walter et al. 2007), and alpha
 * is the square of the roughness. The peaks match if F0 = 4 alpha^2 Ks, but below the usual a sharp
 * highlight would get lost, and above twice that a broad one would veil the colour. */
static void from_highlight(const Definition *definition, Material *material) {
    bool mapped = material_texture(material, TEXTURE_EXPONENT) != NULL;
    float exponent = definition_exponent(definition, mapped), alpha_squared = 2 / (exponent + 2);
    float roughness = sqrtf(sqrtf(alpha_squared));
    bool matte = exponent == 0 || definition_illum(definition) < 2;
    float multiple = fminf(fmaxf(4 * alpha_squared / USUAL_REFLECTANCE, 1), 2);
    set_specular(material,
                 color_scale(each_of(material->specular_color, unit_range), matte ? 0 : multiple));
    if (material->pbr.specular == 0) {
        roughness = definition_is_literal(definition) ? 1 : MATTE;
        material->pbr.specular = !definition_is_literal(definition);
    }
    material->pbr.roughness = roughness;
}

/* Head-on, the classic look mirrors Ks squared. If that outshines Kd the surface is a metal, and
 * otherwise an `illum` that asks for a mirror gets a polished coat. */
static void add_mirror(const Definition *definition, Color ks, Material *material) {
    Color mirrored = {ks.r * ks.r, ks.g * ks.g, ks.b * ks.b};
    float share = color_luminance(mirrored);
    if (share > fmaxf(color_luminance(material->color), 4 * USUAL_REFLECTANCE) &&
        !material_texture(material, TEXTURE_COLOR) &&
        !material_texture(material, TEXTURE_SPECULAR_COLOR)) {
        material->color = ks;
        material->pbr.metallic = 1;
        material->pbr.roughness = POLISHED;
        set_specular(material, color_grey(1));
    } else if (!definition_is_literal(definition)) {
        material->pbr.clearcoat = unit_range(share / USUAL_REFLECTANCE);
        material->pbr.clearcoat_roughness = POLISHED;
    }
}

static void make_glass(const Definition *definition, Color filter, float ior, Material *material) {
    material->ior = ior;
    material->pbr.transmission = 1;
    material->pbr.volume = true; /* at an index of 1, it is a bubble in other glass */
    material->pbr.metallic = 0;
    material->color = each_of(filter, unit_range);
    if (!is_blenders(definition))
        material->pbr.roughness = POLISHED;
    material_clear_texture(material, TEXTURE_SPECULAR_COLOR);
    set_specular(material, color_grey(1));
}

/* A map multiplies its number, unless that is absent or 0, or Blender's, where the map replaces it.
 */
static void take_key(const Definition *definition, const Material *material, MtlScalar scalar,
                     TextureSlot slot, float *value) {
    float given = unit_range(definition->scalars[scalar]);
    if (definition_map(definition, slot) && material_texture(material, slot))
        *value = given > 0 && !is_blenders(definition) ? given : 1;
    else if (definition->has_scalar[scalar])
        *value = given;
}

static void take_pbr_keys(const Definition *definition, Material *material) {
    MetallicRoughness *pbr = &material->pbr;
    take_key(definition, material, MTL_PR, TEXTURE_ROUGHNESS, &pbr->roughness);
    take_key(definition, material, MTL_PM, TEXTURE_METALLIC, &pbr->metallic);
    take_key(definition, material, MTL_PC, TEXTURE_CLEARCOAT, &pbr->clearcoat);
    take_key(definition, material, MTL_PCR, TEXTURE_CLEARCOAT_ROUGHNESS, &pbr->clearcoat_roughness);
    pbr->sheen_color = each_of(definition_color(definition, MTL_PS), unit_range);
    if (material_texture(material, TEXTURE_SHEEN_COLOR) && color_is_black(pbr->sheen_color))
        pbr->sheen_color = color_grey(1);
    pbr->sheen_roughness = 0.5F; /* MTL has no key for it */
    pbr->anisotropy = unit_range(definition->scalars[MTL_ANISO]);
    pbr->anisotropy_rotation = 2 * (float)M_PI * fmodf(definition->scalars[MTL_ANISOR], 1);
}

/* With its PBR keys, Blender writes the share of transmission as Tf, whatever the `illum`. */
static void take_blenders_transmission(const Definition *definition, Material *material) {
    float ni = definition->scalars[MTL_NI];
    material->pbr.transmission = unit_range(mean_of(definition_color(definition, MTL_TF)));
    material->pbr.volume = material->pbr.transmission > 0 && ni > 1;
    material->ior = material->pbr.volume ? ni : material->ior;
}

void mtl_apply_physical(const Definition *definition, ColorSpace colors, Material *material) {
    Color ks = each_of(material->specular_color, unit_range);
    Color base =
        is_colored_by_ka(definition) ? definition_color(definition, MTL_KA) : material->color;
    float ior = material->ior;
    Material usual = material_metallic_roughness();
    material->model = usual.model;
    material->pbr = usual.pbr;
    material->ior = usual.ior;
    material->color = each_of(linear_color(definition, colors, base), unit_range);
    material->emission = linear_color(definition, colors, material->emission);

    bool has_keys = states(definition, MTL_PR, TEXTURE_ROUGHNESS) ||
                    states(definition, MTL_PM, TEXTURE_METALLIC);
    if (is_blenders(definition))
        from_blender(definition, material);
    else
        from_highlight(definition, material);
    if (has_keys && material->pbr.specular == 0 && !is_blenders(definition))
        set_specular(material, color_grey(1));

    if (is_blenders(definition) && definition->pbr_line)
        take_blenders_transmission(definition, material);
    else if (definition_refracts(definition))
        make_glass(definition,
                   linear_color(definition, colors, definition_color(definition, MTL_TF)), ior,
                   material);
    else if (definition_reflects(definition) && !is_blenders(definition) && !has_keys)
        add_mirror(definition, ks, material);
    take_pbr_keys(definition, material);
}
