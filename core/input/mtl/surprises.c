#include "input/mtl/surprises.h"

#include "input/mtl/common.h"
#include "input/text/lexer.h"

static const char *const FACTORS[] = {[TEXTURE_AMBIENT] = "Ka",
                                      [TEXTURE_COLOR] = "Kd",
                                      [TEXTURE_SPECULAR_COLOR] = "Ks",
                                      [TEXTURE_EMISSION] = "Ke",
                                      [TEXTURE_EXPONENT] = "Ns"};

static bool is_multiplied_by_zero(const Definition *definition, TextureSlot slot, bool is_decal) {
    if (slot == TEXTURE_EXPONENT)
        return definition->scalars[MTL_NS] == 0;
    return color_is_black(definition->colors[slot]) &&
           (!is_decal || color_is_black(definition->colors[MTL_KA]));
}

static bool warn_of_idle_maps(Job *job, const Definition *definition, const Material *material) {
    for (TextureSlot slot = 0; slot < COUNT_OF(FACTORS); slot++) {
        const MapLine *line = definition_map(definition, slot);
        bool shows = slot == TEXTURE_COLOR && material->model != REFLECTION_PHONG &&
                     !color_is_black(material->color);
        if (line && material_texture(material, slot) && !shows &&
            is_multiplied_by_zero(definition, slot, line->second_choice) &&
            !job_warn(job, definition_place(definition, line->line),
                      "%s%s of '%.*s' has no effect, because it multiplies %s, which is 0; add "
                      "'%s 1'",
                      line->second_choice ? "decal" : "map_",
                      line->second_choice ? "" : FACTORS[slot], QUOTE(definition->name),
                      FACTORS[slot], FACTORS[slot]))
            return false;
    }
    return true;
}

static bool warn_of_bytes(Job *job, const Definition *definition) {
    for (MtlColor which = MTL_KA; which <= MTL_KS; which++)
        if (looks_like_bytes(definition->colors[which]))
            return job_warn(job, definition_place(definition, definition->line),
                            "%s of '%.*s' is far above 1, which is full; divide 0 to 255 by 255",
                            FACTORS[which], QUOTE(definition->name));
    return true;
}

static bool has_ambient_light(const Scene *scene) {
    for (size_t i = 0; i < scene->lights.count; i++)
        if (!color_is_black(scene->lights.items[i].ambient))
            return true;
    return !color_is_black(scene->ambient);
}

static bool has_only_ka(const Material *material) {
    return !color_is_black(material->phong.ambient) && color_is_black(material->color) &&
           color_is_black(material->emission) && !material_transmits(material);
}

static bool warn_of_black(Job *job, const Scene *scene, const Definition *definition,
                          const Material *material) {
    Place place = definition_place(definition, definition->line);
    bool lit = scene->studio || scene->lights.count;
    if (!lit && !scene->has_ambient && color_is_black(material->phong.ambient) &&
        color_is_black(material->emission))
        return job_warn(job, place,
                        "'%.*s' is drawn black, because a scene without lights shows only Ka and "
                        "Ke; give it a Ka, or add a 'light'",
                        QUOTE(definition->name));
    if (scene->lights.count && has_only_ka(material) && !has_ambient_light(scene))
        return job_warn(job, place,
                        "'%.*s' is drawn black, because it has Ka but no Kd, and no light has an "
                        "ambient part; give it a Kd, or add 'ambient'",
                        QUOTE(definition->name));
    return true;
}

static bool warn_of_highlight(Job *job, const Scene *scene, const Definition *definition,
                              const Material *material) {
    Place place = definition_place(definition, definition->line);
    if ((scene->studio || scene->lights.count) && !color_is_black(material->specular_color) &&
        material->phong.exponent == 0 && !material_texture(material, TEXTURE_EXPONENT))
        return job_warn(job, place,
                        "'%.*s' has Ks with Ns 0, so its highlight covers all that is lit; add an "
                        "exponent such as 'Ns 50'",
                        QUOTE(definition->name));
    return true;
}

static bool warn_of_pbr_keys(Job *job, const Definition *definition) {
    return !definition->pbr_line ||
           job_warn(job, definition_place(definition, definition->pbr_line),
                    "the classic look skips Pr, Pm and the other physical keys of '%.*s'; add the "
                    "line 'studio' to the scene, or remove them",
                    QUOTE(definition->name));
}

static bool warn_of_bump(Job *job, const Scene *scene, const Definition *definition,
                         const Material *material) {
    const Texture *bump = material_texture(material, TEXTURE_BUMP);
    if (!bump || material->bump_kind != BUMP_OBJECT_NORMALS ||
        !looks_like_tangent_normals(&scene->images.items[bump->image].image))
        return true;
    const MapLine *line = definition_map(definition, TEXTURE_BUMP);
    return job_warn(job, definition_place(definition, line->line),
                    "'%.*s' looks like a tangent-space normal map, but 'bump' replaces the normal, "
                    "so a curved shape is lit as if flat; write 'norm' instead",
                    QUOTE(line->file));
}

bool mtl_warn_of_surprises(Job *job, const Scene *scene, const Definition *definition,
                           const Material *material, MaterialUse use) {
    return (!use.unpainted || warn_of_idle_maps(job, definition, material)) &&
           warn_of_bytes(job, definition) &&
           (material->model != REFLECTION_PHONG ||
            ((!use.unpainted || warn_of_black(job, scene, definition, material)) &&
             warn_of_highlight(job, scene, definition, material) &&
             warn_of_pbr_keys(job, definition))) &&
           (!use.on_curved_shape || warn_of_bump(job, scene, definition, material));
}
