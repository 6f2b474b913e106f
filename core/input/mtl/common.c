#include "input/mtl/common.h"

#define UNSTATED_KD 0.8F
#define LITERAL_MAP_NS_RANGE 1000.0F

enum { NEARLY_CLEAR = 25, NEARLY_OPAQUE = 230, ALPHA_SAMPLES_A_SIDE = 256 };

Color definition_color(const Definition *definition, MtlColor which) {
    Color color = definition->colors[which];
    color = (Color){fmaxf(color.r, 0), fmaxf(color.g, 0), fmaxf(color.b, 0)};
    bool in_bytes =
        which != MTL_KE && !definition_is_literal(definition) && looks_like_bytes(color);
    return in_bytes ? color_scale(color, 1.0F / 255) : color;
}

float definition_illum(const Definition *definition) {
    return definition->has_scalar[MTL_ILLUM] ? definition->scalars[MTL_ILLUM] : 2;
}

/* Maya writes `illum 4` and `Tf 1 1 1` on opaque things, so that takes more to be believed. */
bool definition_refracts(const Definition *definition) {
    float illum = definition_illum(definition);
    return !color_is_black(definition_color(definition, MTL_TF)) &&
           (definition_is_literal(definition) || illum == 6 || illum == 7 ||
            (illum == 4 && definition->library->literal && definition->scalars[MTL_NI] > 1));
}

bool definition_reflects(const Definition *definition) {
    float illum = definition_illum(definition);
    return definition_is_literal(definition) || definition_refracts(definition) || illum == 3 ||
           (illum >= 5 && illum <= 8);
}

float definition_exponent(const Definition *definition, bool mapped) {
    float exponent = fmaxf(definition->scalars[MTL_NS], 0);
    return mapped && definition_is_literal(definition) ? exponent * LITERAL_MAP_NS_RANGE : exponent;
}

/* In Blender a map replaces the number, which is written all the same. */
bool definition_mutes(const Definition *definition, MtlColor which) {
    return color_is_black(definition_color(definition, which)) &&
           (definition_is_literal(definition) ||
            (definition->has_color[which] && !definition->library->from_blender));
}

/* Exporters leave such a Kd beside a map or vertex colours, and don't mean it as a tint. */
static bool is_placeholder(Color kd) {
    float low = fminf(kd.r, fminf(kd.g, kd.b)), high = fmaxf(kd.r, fmaxf(kd.g, kd.b));
    return high == 0 || (low >= 0.5F && high - low < 0.001F);
}

static Color diffuse_of(const Definition *definition, bool mapped) {
    Color kd = definition_color(definition, MTL_KD);
    if (definition_is_literal(definition))
        return kd;
    if (mapped)
        return is_placeholder(kd) ? color_grey(1) : kd;
    bool lost_map = definition_map(definition, TEXTURE_COLOR) && color_is_black(kd);
    bool unstated = !definition->has_color[MTL_KD] && !definition_refracts(definition);
    return lost_map || unstated ? color_grey(UNSTATED_KD) : kd;
}

static Color factor_of(const Definition *definition, MtlColor which, const Material *material) {
    Color color = definition_color(definition, which);
    bool mapped = material_texture(material, (TextureSlot)which);
    return mapped && color_is_black(color) && !definition_mutes(definition, which) ? color_grey(1)
                                                                                   : color;
}

/* Some exporters write `Tr 1` for opaque, and nobody exports an invisible material. */
static bool states_opacity(const Definition *definition) {
    return definition->has_scalar[MTL_D] ||
           (definition->has_scalar[MTL_TR] && definition->scalars[MTL_TR] < 1);
}

static float opacity_of(const Definition *definition) {
    float opacity = definition->has_scalar[MTL_D] ? definition->scalars[MTL_D]
                                                  : 1 - definition->scalars[MTL_TR];
    return states_opacity(definition) ? fminf(fmaxf(opacity, 0), 1) : 1;
}

static const Image *image_of(const Scene *scene, const Texture *texture) {
    return &scene->images.items[texture->image].image;
}

/* Alpha that holds gloss or a mask seldom reaches both ends. */
static bool has_holes(const Image *image) {
    size_t columns = image->width < ALPHA_SAMPLES_A_SIDE ? image->width : ALPHA_SAMPLES_A_SIDE;
    size_t rows = image->height < ALPHA_SAMPLES_A_SIDE ? image->height : ALPHA_SAMPLES_A_SIDE;
    bool clear = false, opaque = false;
    for (size_t row = 0; row < rows && !(clear && opaque); row++) {
        for (size_t column = 0; column < columns; column++) {
            /* Each sample slides within its cell, so that a regular mesh isn't stepped over. */
            size_t x =
                (column * image->width + row * 37 % columns * image->width / columns) / columns;
            size_t y = (row * image->height + column * 37 % rows * image->height / rows) / rows;
            uint32_t alpha = image->texels[y * image->width + x] >> 24;
            clear |= alpha <= NEARLY_CLEAR;
            opaque |= alpha >= NEARLY_OPAQUE;
        }
    }
    return clear && opaque;
}

/* A `map_d` that names the colour image asks for its alpha, never for its brightness. */
static void cut_by_color_map(const Scene *scene, const Definition *definition, Material *material) {
    const Texture *cutout = material_texture(material, TEXTURE_OPACITY);
    const Texture *colors = material_texture(material, TEXTURE_COLOR);
    if (!colors || (cutout && cutout->image != colors->image))
        return;
    const Image *image = image_of(scene, colors);
    material_clear_texture(material, TEXTURE_OPACITY);
    if (image->has_alpha &&
        (cutout || (states_opacity(definition) ? material->opacity < 1 : has_holes(image)))) {
        material->textures[TEXTURE_OPACITY] = *colors;
        material->textures[TEXTURE_OPACITY].srgb = false;
        material->textured |= 1U << TEXTURE_OPACITY;
    }
}

static void apply_opacity(const Scene *scene, const Definition *definition, Material *material) {
    material->opacity = opacity_of(definition);
    if (!definition_is_literal(definition)) {
        if (material->opacity == 0 && material_texture(material, TEXTURE_OPACITY))
            material->opacity = 1; /* the map alone was meant to decide */
        cut_by_color_map(scene, definition, material);
    }
    Texture *cutout = material_texture(material, TEXTURE_OPACITY);
    if (cutout)
        cutout->channel = image_of(scene, cutout)->has_alpha ? CHANNEL_ALPHA : CHANNEL_LUMINANCE;
    material->alpha_mode = cutout || material->opacity < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
}

bool looks_like_tangent_normals(const Image *image) {
    float mean[3];
    image_mean(image, mean);
    return mean[0] >= 0.4F && mean[0] <= 0.6F && mean[1] >= 0.4F && mean[1] <= 0.6F &&
           mean[2] > 0.7F;
}

static BumpKind bump_kind_of(const Definition *definition, const Image *image) {
    if (!definition_map(definition, TEXTURE_BUMP)->second_choice)
        return BUMP_TANGENT_NORMALS;
    if (definition_is_literal(definition))
        return image_is_grey(image) ? BUMP_HEIGHTS : BUMP_OBJECT_NORMALS;
    return looks_like_tangent_normals(image) ? BUMP_TANGENT_NORMALS : BUMP_HEIGHTS;
}

void mtl_apply_common(const Scene *scene, const Definition *definition, Material *material) {
    bool mapped = material_texture(material, TEXTURE_COLOR);
    float ni = definition->scalars[MTL_NI];
    material->color = diffuse_of(definition, mapped);
    material->specular_color = factor_of(definition, MTL_KS, material);
    material->emission = factor_of(definition, MTL_KE, material);
    material->ior =
        ni > 1e-12F && (definition_is_literal(definition) || definition_refracts(definition)) ? ni
                                                                                              : 1;
    material->vertex_colors = mapped ? VERTEX_COLORS_IGNORE
                              : is_placeholder(definition_color(definition, MTL_KD))
                                  ? VERTEX_COLORS_REPLACE
                                  : VERTEX_COLORS_MULTIPLY;
    apply_opacity(scene, definition, material);

    const Texture *bump = material_texture(material, TEXTURE_BUMP);
    material->bump_strength = bump ? definition_map(definition, TEXTURE_BUMP)->strength : 1;
    if (bump)
        material->bump_kind = bump_kind_of(definition, image_of(scene, bump));
}
