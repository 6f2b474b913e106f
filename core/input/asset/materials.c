#include "input/asset/materials.h"

bool materials_use(MaterialSet *set, const Asset *asset, const AssetMaterial *source,
                   bool on_curved_shape, uint32_t *index) {
    Job *job = set->images.import->job;
    const void *origin = source->origin ? source->origin : source;
    uint32_t number = names_add_copy(job, &set->origins, BYTES_OF_VALUE(origin));
    if (number == NO_INDEX || (number == set->used.count &&
                               !list_push(job, &set->used, (UsedMaterial){asset, *source, false})))
        return false;
    set->used.items[number].on_curved_shape |= on_curved_shape;
    *index = (uint32_t)set->scene->materials.count + number;
    return true;
}

/* Gives the material textures of its own, whose `image` is a ticket for now. */
static bool want_images(MaterialSet *set, UsedMaterial *used) {
    Material *material = &used->source.material;
    const Texture *shared = material->textures;
    if (!shared)
        return true;
    if (!(material->textures = job_alloc(set->images.import->job, TEXTURE_SLOTS, sizeof *shared)))
        return false;
    memcpy(material->textures, shared, TEXTURE_SLOTS * sizeof *shared);
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        Texture *texture = material_texture(material, slot);
        if (texture && !images_want(&set->images, &used->asset->images.items[texture->image], slot,
                                    &texture->image))
            return false;
    }
    return true;
}

static bool complete(MaterialSet *set, UsedMaterial *used) {
    const Import *import = set->images.import;
    AssetMaterial *source = &used->source;
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        Texture *texture = material_texture(&source->material, slot);
        if (texture && (texture->image = images_result(&set->images, texture->image)) == NO_INDEX)
            material_clear_texture(&source->material, slot);
    }
    return (!source->rules ||
            source->rules(import, source->origin, used->on_curved_shape, &source->material)) &&
           list_push(import->job, &set->scene->materials, source->material);
}

/* Some exporters write opacity the wrong way round. */
static bool warn_if_all_invisible(Job *job, const MaterialSet *set) {
    const Scene *scene = set->scene;
    for (size_t i = 0; i < scene->materials.count; i++)
        if (scene->materials.items[i].opacity > 0 ||
            scene->materials.items[i].alpha_mode == ALPHA_OPAQUE)
            return true;
    return !set->used.count ||
           job_warn(job, set->used.items->source.defined_at,
                    "the picture is empty, because every material has an opacity of 0, which means "
                    "invisible; make it 1 for opaque ('d 1' in an MTL file)");
}

bool materials_finish(MaterialSet *set) {
    Job *job = set->images.import->job;
    for (size_t i = 0; i < set->used.count; i++)
        if (!job_continues(job) || !want_images(set, &set->used.items[i]))
            return false;
    if (!images_load(&set->images, set->scene))
        return false;
    for (size_t i = 0; i < set->used.count; i++)
        if (!job_continues(job) || !complete(set, &set->used.items[i]))
            return false;
    return warn_if_all_invisible(job, set);
}
