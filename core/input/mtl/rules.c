#include "input/mtl/rules.h"

#include "input/text/lexer.h"

#define WHITE ((Color){1, 1, 1})
#define UNSTATED_KD 0.8F
#define LITERAL_MAP_NS_RANGE 1000.0F

static Color color_of(const Definition *definition, int slot) {
    Color color = definition->colors[slot];
    return (Color){fmaxf(color.r, 0), fmaxf(color.g, 0), fmaxf(color.b, 0)};
}

/* Exporters leave such a Kd beside a map or vertex colours, and don't mean it as a tint. */
static bool is_placeholder(Color kd) {
    float low = fminf(kd.r, fminf(kd.g, kd.b)), high = fmaxf(kd.r, fmaxf(kd.g, kd.b));
    return high == 0 || (low >= 0.5F && high - low < 0.001F);
}

/* Some exporters write `Tr 1` for opaque, and nobody exports an invisible material. */
static float opacity_of(const Definition *definition) {
    float tr = definition->scalars[MTL_TR];
    float opacity = definition->has_scalar[MTL_D] ? definition->scalars[MTL_D]
                    : tr >= 1                     ? 1
                                                  : 1 - tr;
    return fminf(fmaxf(opacity, 0), 1);
}

static bool looks_like_tangent_normals(const Image *image) {
    float mean[3];
    image_mean(image, mean);
    return mean[0] >= 0.4F && mean[0] <= 0.6F && mean[1] >= 0.4F && mean[1] <= 0.6F &&
           mean[2] > 0.7F;
}

static const Image *image_of(const Scene *scene, const Material *material, TextureSlot role) {
    const Texture *map = material_texture(material, role);
    return map ? &scene->images.items[map->image].image : NULL;
}

static void apply_literal_rules(const Scene *scene, Material *material) {
    const Image *relief = image_of(scene, material, TEXTURE_BUMP);
    if (relief && material->bump_kind != BUMP_TANGENT_NORMALS && image_is_grey(relief))
        material->bump_kind = BUMP_HEIGHTS;
    if (material_texture(material, TEXTURE_EXPONENT))
        material->phong.exponent *= LITERAL_MAP_NS_RANGE;
    material->phong.highlight = material->phong.reflects = true;
}

static void apply_exporter_factors(const Definition *definition, Material *material) {
    if (material_texture(material, TEXTURE_COLOR))
        material->color = is_placeholder(material->color) ? WHITE : material->color;
    else if (!definition->has_color[TEXTURE_COLOR] ||
             (definition_map(definition, TEXTURE_COLOR) && color_is_black(material->color)))
        material->color = color_grey(UNSTATED_KD);
    if (material_texture(material, TEXTURE_SPECULAR_COLOR) &&
        !definition->has_color[TEXTURE_SPECULAR_COLOR])
        material->specular_color = WHITE;
    if (material_texture(material, TEXTURE_EMISSION) && !definition->has_color[TEXTURE_EMISSION])
        material->emission = WHITE;
    material->phong.ambient = material->color;
    material->phong.ambient_is_color = true;
}

static void apply_exporter_illum(const Definition *definition, Material *material) {
    float illum = definition->has_scalar[MTL_ILLUM] ? definition->scalars[MTL_ILLUM] : 2;
    bool transmits = illum == 6 || illum == 7;
    material->phong.highlight = illum >= 2 && material->phong.exponent > 0;
    material->phong.reflects = transmits || illum == 3 || illum == 5 || illum == 8;
    if (!transmits) {
        material->phong.transmission = color_grey(0);
        material->ior = 1;
    }
}

static void apply_exporter_cutouts(const Scene *scene, Material *material) {
    const Texture *cutout = material_texture(material, TEXTURE_OPACITY);
    const Texture *colors = material_texture(material, TEXTURE_COLOR);
    if (cutout && material->opacity == 0) /* the map alone was meant to decide */
        material->opacity = 1;
    /* A `map_d` that names the colour image asks for its alpha, never for its brightness. */
    if (!colors || (cutout && cutout->image != colors->image))
        return;
    material_clear_texture(material, TEXTURE_OPACITY);
    if (image_of(scene, material, TEXTURE_COLOR)->has_alpha) {
        material->textures[TEXTURE_OPACITY] = *colors;
        material->textures[TEXTURE_OPACITY].srgb = false;
        material->textured |= 1U << TEXTURE_OPACITY;
    }
}

static void apply_exporter_rules(const Scene *scene, const Definition *definition,
                                 Material *material) {
    apply_exporter_factors(definition, material);
    apply_exporter_illum(definition, material);
    apply_exporter_cutouts(scene, material);
    const Image *relief = image_of(scene, material, TEXTURE_BUMP);
    if (relief && material->bump_kind != BUMP_TANGENT_NORMALS)
        material->bump_kind =
            looks_like_tangent_normals(relief) ? BUMP_TANGENT_NORMALS : BUMP_HEIGHTS;
}

static ImageNeed image_need(const Definition *definition, TextureSlot slot) {
    if (definition_is_literal(definition))
        return IMAGE_REQUIRED;
    bool factor_is_black = (slot == TEXTURE_SPECULAR_COLOR || slot == TEXTURE_EMISSION) &&
                           definition->has_color[slot] &&
                           color_is_black(color_of(definition, slot));
    return slot == TEXTURE_AMBIENT || factor_is_black ? IMAGE_IDLE : IMAGE_BY_SLOT;
}

static Material constants_of(const Definition *definition) {
    float ni = definition->scalars[MTL_NI];
    const MapLine *bump = definition_map(definition, TEXTURE_BUMP);
    Color kd = color_of(definition, TEXTURE_COLOR);
    return (Material){
        .color = kd,
        .specular_color = color_of(definition, TEXTURE_SPECULAR_COLOR),
        .emission = color_of(definition, TEXTURE_EMISSION),
        .ior = ni > 1e-12F ? ni : 1,
        .opacity = opacity_of(definition),
        .bump_kind = bump && bump->from_norm ? BUMP_TANGENT_NORMALS : BUMP_OBJECT_NORMALS,
        .bump_strength = bump ? bump->strength : 1,
        .vertex_colors = is_placeholder(kd) ? VERTEX_COLORS_REPLACE : VERTEX_COLORS_MULTIPLY,
        .phong = {.ambient = color_of(definition, TEXTURE_AMBIENT),
                  .transmission = color_of(definition, MTL_TF),
                  .exponent = fmaxf(definition->scalars[MTL_NS], 0)}};
}

static void apply_rules(const Scene *scene, const Definition *definition, Material *material) {
    Material mapped = *material;
    *material = constants_of(definition);
    material->name = mapped.name;
    material->textured = mapped.textured;
    material->textures = mapped.textures;
    if (definition_is_literal(definition))
        apply_literal_rules(scene, material);
    else
        apply_exporter_rules(scene, definition, material);
    if (material_texture(material, TEXTURE_COLOR))
        material->vertex_colors = VERTEX_COLORS_IGNORE;
    Texture *cutout = material_texture(material, TEXTURE_OPACITY);
    if (cutout)
        cutout->channel =
            scene->images.items[cutout->image].image.has_alpha ? CHANNEL_ALPHA : CHANNEL_LUMINANCE;
    material->alpha_mode = cutout || material->opacity < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
}

static bool warn_of_idle_maps(Job *job, const Definition *definition, const Material *material) {
    static const char *const FACTORS[] = {[TEXTURE_AMBIENT] = "Ka",
                                          [TEXTURE_COLOR] = "Kd",
                                          [TEXTURE_SPECULAR_COLOR] = "Ks",
                                          [TEXTURE_EMISSION] = "Ke",
                                          [TEXTURE_EXPONENT] = "Ns"};
    for (TextureSlot role = 0; role < COUNT_OF(FACTORS); role++) {
        bool zero = role == TEXTURE_EXPONENT ? material->phong.exponent == 0
                                             : color_is_black(definition->colors[role]);
        if (material_texture(material, role) && zero &&
            !job_warn(job,
                      (Place){definition->library->file, definition_map(definition, role)->line},
                      "map_%s of '%.*s' has no effect, because it multiplies %s, which is 0; add "
                      "'%s 1'",
                      FACTORS[role], QUOTE(definition->name), FACTORS[role], FACTORS[role]))
            return false;
    }
    return true;
}

static bool warn_of_lighting(Job *job, const Scene *scene, const Definition *definition,
                             const Material *material) {
    Place place = {definition->library->file, definition->line};
    bool lit = scene->studio || scene->lights.count;
    if (!lit && !scene->has_ambient && color_is_black(material->phong.ambient) &&
        color_is_black(material->emission))
        return job_warn(job, place,
                        "'%.*s' is drawn black, because a scene without lights shows only Ka and "
                        "Ke; give it a Ka, or add a 'light'",
                        QUOTE(definition->name));
    if (lit && !color_is_black(material->specular_color) && material->phong.exponent == 0 &&
        !material_texture(material, TEXTURE_EXPONENT))
        return job_warn(job, place,
                        "'%.*s' has Ks with Ns 0, so its highlight covers all that is lit; add an "
                        "exponent such as 'Ns 50'",
                        QUOTE(definition->name));
    return true;
}

static bool warn_of_relief(Job *job, const Scene *scene, const Definition *definition,
                           const Material *material) {
    const Image *relief = image_of(scene, material, TEXTURE_BUMP);
    if (!relief || material->bump_kind != BUMP_OBJECT_NORMALS ||
        !looks_like_tangent_normals(relief))
        return true;
    const MapLine *line = definition_map(definition, TEXTURE_BUMP);
    return job_warn(job, (Place){definition->library->file, line->line},
                    "'%.*s' looks like a tangent-space normal map, but 'bump' replaces the normal, "
                    "so a curved shape is lit as if flat; write 'norm' instead",
                    QUOTE(line->file));
}

static bool complete_material(const Import *import, const void *origin, bool on_curved_shape,
                              Material *material) {
    const Definition *definition = origin;
    const Scene *scene = import->scene;
    Job *job = import->job;
    apply_rules(scene, definition, material);
    return !definition_is_literal(definition) ||
           (warn_of_idle_maps(job, definition, material) &&
            warn_of_lighting(job, scene, definition, material) &&
            (!on_curved_shape || warn_of_relief(job, scene, definition, material)));
}

bool mtl_add_material(const Import *import, Asset *asset, const Definition *definition,
                      uint32_t *index) {
    Job *job = import->job;
    Material material = {0};
    if (definition->name.data && !(material.name = job_string(job, definition->name)))
        return false;
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        const MapLine *line = definition_map(definition, slot);
        if (!line)
            continue;
        ImageSource source = {line->file,
                              {definition->library->file, line->line},
                              .need = image_need(definition, slot)};
        Texture texture = line->map;
        if (!asset_add_image(import, asset, source, &texture.image) ||
            !material_set_texture(job, &material, slot, texture))
            return false;
    }
    return asset_add_material(
        import, asset,
        (AssetMaterial){
            material, complete_material, definition, {definition->library->file, definition->line}},
        index);
}
