#include "input/material/material_rules.h"

#include "input/text/lexer.h"

#define WHITE ((Color){1, 1, 1})
#define UNSTATED_KD 0.8F
#define LITERAL_MAP_NS_RANGE 1000.0F

Material material_white(void) {
    return (Material){.ka = WHITE,
                      .kd = WHITE,
                      .ks = WHITE,
                      .ni = 1,
                      .opacity = 1,
                      .paint = WHITE,
                      .highlight = true,
                      .reflects = true};
}

Material material_clay(void) {
    Color clay = {0.52F, 0.47F, 0.42F};
    return (Material){.ka = clay,
                      .kd = clay,
                      .ks = color_grey(0.2F),
                      .ns = 16,
                      .ni = 1,
                      .opacity = 1,
                      .paint = WHITE,
                      .ambient_on_kd = true,
                      .highlight = true};
}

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

static const Image *image_of(const Scene *scene, const Material *material, MapRole role) {
    const Map *map = &material->maps[role];
    return map->used ? &scene->textures.items[map->texture].image : NULL;
}

static void apply_literal_rules(const Scene *scene, Material *material) {
    const Image *relief = image_of(scene, material, MAP_RELIEF);
    if (relief && material->relief != RELIEF_TANGENT_NORMALS && image_is_grey(relief))
        material->relief = RELIEF_HEIGHTS;
    if (material->maps[MAP_NS].used)
        material->ns *= LITERAL_MAP_NS_RANGE;
    material->highlight = material->reflects = true;
}

static void apply_exporter_factors(const Definition *definition, Material *material) {
    if (material->maps[MAP_KD].used)
        material->kd = material->paint;
    else if (!definition->has_color[MAP_KD] ||
             (definition_map(definition, MAP_KD) && color_is_black(material->kd)))
        material->kd = color_grey(UNSTATED_KD);
    if (material->maps[MAP_KS].used && !definition->has_color[MAP_KS])
        material->ks = WHITE;
    if (material->maps[MAP_KE].used && !definition->has_color[MAP_KE])
        material->ke = WHITE;
    material->ka = material->kd;
    material->ambient_on_kd = true;
}

static void apply_exporter_illum(const Definition *definition, Material *material) {
    float illum = definition->has_scalar[MTL_ILLUM] ? definition->scalars[MTL_ILLUM] : 2;
    bool transmits = illum == 6 || illum == 7;
    material->highlight = illum >= 2 && material->ns > 0;
    material->reflects = transmits || illum == 3 || illum == 5 || illum == 8;
    if (!transmits) {
        material->tf = color_grey(0);
        material->ni = 1;
    }
}

static void apply_exporter_cutouts(const Scene *scene, Material *material) {
    Map *cutout = &material->maps[MAP_OPACITY], *colors = &material->maps[MAP_KD];
    if (cutout->used && material->opacity == 0) /* the map alone was meant to decide */
        material->opacity = 1;
    /* A `map_d` that names the colour image asks for its alpha, never for its brightness. */
    if (colors->used && (!cutout->used || cutout->texture == colors->texture))
        *cutout = image_of(scene, material, MAP_KD)->has_alpha ? *colors : (Map){0};
}

static void apply_exporter_rules(const Scene *scene, const Definition *definition,
                                 Material *material) {
    apply_exporter_factors(definition, material);
    apply_exporter_illum(definition, material);
    apply_exporter_cutouts(scene, material);
    const Image *relief = image_of(scene, material, MAP_RELIEF);
    if (relief && material->relief != RELIEF_TANGENT_NORMALS)
        material->relief =
            looks_like_tangent_normals(relief) ? RELIEF_TANGENT_NORMALS : RELIEF_HEIGHTS;
}

MapNeed material_map_need(const Definition *definition, MapRole role) {
    if (definition_is_literal(definition) || role == MAP_KD || role == MAP_OPACITY)
        return NEED_REQUIRED;
    bool factor_is_black = role < (MapRole)MAPPED_COLORS && definition->has_color[role] &&
                           color_is_black(color_of(definition, role));
    return role == MAP_KA || factor_is_black ? NEED_NONE : NEED_OPTIONAL;
}

Material material_from_definition(const Definition *definition, const uint32_t textures[MAP_COUNT],
                                  const Scene *scene) {
    float ni = definition->scalars[MTL_NI];
    const MapLine *relief = definition_map(definition, MAP_RELIEF);
    Material material = {
        .ka = color_of(definition, MAP_KA),
        .kd = color_of(definition, MAP_KD),
        .ks = color_of(definition, MAP_KS),
        .ke = color_of(definition, MAP_KE),
        .tf = color_of(definition, MTL_TF),
        .ns = fmaxf(definition->scalars[MTL_NS], 0),
        .ni = ni > 1e-12F ? ni : 1,
        .opacity = opacity_of(definition),
        .relief = relief && relief->from_norm ? RELIEF_TANGENT_NORMALS : RELIEF_OBJECT_NORMALS,
        .relief_strength = relief ? relief->strength : 1,
    };
    material.paint = is_placeholder(material.kd) ? WHITE : material.kd;
    for (MapRole role = 0; role < MAP_COUNT; role++) {
        if (textures[role] == NO_INDEX)
            continue;
        material.maps[role] = definition_map(definition, role)->map;
        material.maps[role].used = true;
        material.maps[role].texture = textures[role];
    }
    if (definition_is_literal(definition))
        apply_literal_rules(scene, &material);
    else
        apply_exporter_rules(scene, definition, &material);
    return material;
}

static bool warn_of_idle_maps(Job *job, const Definition *definition, const Material *material) {
    static const char *const FACTORS[] = {
        [MAP_KA] = "Ka", [MAP_KD] = "Kd", [MAP_KS] = "Ks", [MAP_KE] = "Ke", [MAP_NS] = "Ns"};
    for (MapRole role = 0; role < COUNT_OF(FACTORS); role++) {
        bool zero = role == MAP_NS ? material->ns == 0 : color_is_black(definition->colors[role]);
        if (material->maps[role].used && zero &&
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
    if (!lit && !scene->has_ambient && color_is_black(material->ka) && color_is_black(material->ke))
        return job_warn(job, place,
                        "'%.*s' is drawn black, because a scene without lights shows only Ka and "
                        "Ke; give it a Ka, or add a 'light'",
                        QUOTE(definition->name));
    if (lit && !color_is_black(material->ks) && material->ns == 0 && !material->maps[MAP_NS].used)
        return job_warn(job, place,
                        "'%.*s' has Ks with Ns 0, so its highlight covers all that is lit; add an "
                        "exponent such as 'Ns 50'",
                        QUOTE(definition->name));
    return true;
}

static bool warn_of_relief(Job *job, const Scene *scene, const Definition *definition,
                           const Material *material) {
    const Image *relief = image_of(scene, material, MAP_RELIEF);
    if (!relief || material->relief != RELIEF_OBJECT_NORMALS || !looks_like_tangent_normals(relief))
        return true;
    const MapLine *line = definition_map(definition, MAP_RELIEF);
    return job_warn(job, (Place){definition->library->file, line->line},
                    "'%.*s' looks like a tangent-space normal map, but 'bump' replaces the normal, "
                    "so a curved shape is lit as if flat; write 'norm' instead",
                    QUOTE(line->file));
}

bool material_warn(Job *job, const Scene *scene, const Definition *definition,
                   const Material *material, bool on_curved_shape) {
    if (!definition)
        return !scene->lights.count ||
               job_warn(
                   job, (Place){scene->main_file, 0},
                   "shapes before any 'usemtl' have the default material, a white mirror "
                   "(Ks 1 with Ns 0) that lights wash out; give them a material with 'usemtl', "
                   "or a 'color'");
    return !definition_is_literal(definition) ||
           (warn_of_idle_maps(job, definition, material) &&
            warn_of_lighting(job, scene, definition, material) &&
            (!on_curved_shape || warn_of_relief(job, scene, definition, material)));
}
