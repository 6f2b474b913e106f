#include "input/material/palette.h"

Palette palette_start(FileSet *fileset, MissingFiles *missing, Scene *scene) {
    return (Palette){.job = fileset->job,
                     .scene = scene,
                     .textures = {.fileset = fileset, .missing = missing},
                     .first = (uint32_t)scene->materials.count,
                     .white = NO_INDEX,
                     .clay = NO_INDEX};
}

/* `known` holds the index once there is one. */
static bool enter(Palette *palette, const Definition *definition, uint32_t *known,
                  uint32_t *index) {
    if (*known == NO_INDEX) {
        if (!list_push(palette->job, &palette->entries, (PaletteEntry){.definition = definition}))
            return false;
        *known = palette->first + (uint32_t)palette->entries.count - 1;
    }
    *index = *known;
    return true;
}

bool palette_use(Palette *palette, Definition *definition, bool on_curved_shape, uint32_t *index) {
    if (!enter(palette, definition, &definition->drawn_as, index))
        return false;
    palette->entries.items[*index - palette->first].on_curved_shape |= on_curved_shape;
    return true;
}

bool palette_use_white(Palette *palette, uint32_t *index) {
    return enter(palette, NULL, &palette->white, index);
}

bool palette_use_clay(Palette *palette, uint32_t *index) {
    return enter(palette, NULL, &palette->clay, index);
}

static bool request_maps(Palette *palette, PaletteEntry *entry) {
    const Definition *definition = entry->definition;
    for (TextureSlot role = 0; definition && role < TEXTURE_SLOTS; role++) {
        const MapLine *line = definition_map(definition, role);
        entry->requests[role] = NO_INDEX;
        if (line && !textures_request(&palette->textures,
                                      (Place){definition->library->file, line->line}, line->file,
                                      material_map_need(definition, role), &entry->requests[role]))
            return false;
    }
    return true;
}

static bool add_material(Palette *palette, const PaletteEntry *entry) {
    Job *job = palette->job;
    Scene *scene = palette->scene;
    const Definition *definition = entry->definition;
    if (scene->materials.count == palette->clay)
        return list_push(job, &scene->materials, material_clay());

    Material material = material_white();
    if (definition) {
        uint32_t textures[TEXTURE_SLOTS];
        for (TextureSlot role = 0; role < TEXTURE_SLOTS; role++)
            textures[role] = textures_result(&palette->textures, entry->requests[role]);
        if (!material_from_definition(job, definition, textures, scene, &material))
            return false;
        if (definition->name.data && !(material.name = job_string(job, definition->name)))
            return false;
    }
    return material_warn(job, scene, definition, &material, entry->on_curved_shape) &&
           list_push(job, &scene->materials, material);
}

/* Some exporters write `d` the wrong way round. */
static bool warn_if_all_invisible(const Palette *palette) {
    const Scene *scene = palette->scene;
    for (size_t i = 0; i < scene->materials.count; i++)
        if (scene->materials.items[i].opacity > 0)
            return true;
    const Definition *first = palette->entries.count ? palette->entries.items->definition : NULL;
    return !first || job_warn(palette->job, (Place){first->library->file, first->line},
                              "the picture is empty, because every material has 'd 0', which means "
                              "invisible; write 'd 1' for opaque");
}

bool palette_finish(Palette *palette) {
    Job *job = palette->job;
    for (size_t i = 0; i < palette->entries.count; i++)
        if (!job_continues(job) || !request_maps(palette, &palette->entries.items[i]))
            return false;
    if (!textures_decode(&palette->textures, palette->scene) ||
        !list_reserve(job, &palette->scene->materials, palette->entries.count))
        return false;
    for (size_t i = 0; i < palette->entries.count; i++)
        if (!job_continues(job) || !add_material(palette, &palette->entries.items[i]))
            return false;
    return warn_if_all_invisible(palette);
}
