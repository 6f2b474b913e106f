#include "input/asset/materials.h"

#include "input/asset/detail.h"

enum { LARGEST_PIXEL_ART = 64 };

bool materials_use(MaterialSet *set, const Asset *asset, const AssetMaterial *source,
                   bool on_curved_shape, uint32_t *index) {
    Job *job = set->images.import->job;
    uintptr_t origin[] = {(uintptr_t)(source->origin ? source->origin : source), source->tile};
    uint32_t number = names_add_copy(job, &set->origins, BYTES_OF_VALUE(origin));
    if (number == NO_INDEX || (number == set->used.count &&
                               !list_push(job, &set->used, (UsedMaterial){asset, *source, {0}})))
        return false;
    set->used.items[number].use.on_curved_shape |= on_curved_shape;
    set->used.items[number].use.unpainted |= !set->painting;
    *index = (uint32_t)set->scene->materials.count + number;
    return true;
}

/* Gives the material textures of its own, whose `image` is a ticket for now. */
static bool want_images(MaterialSet *set, UsedMaterial *used, double pixels) {
    Material *material = &used->source.material;
    const Texture *shared = material->textures;
    if (!(material->textures = job_alloc(set->images.import->job, TEXTURE_SLOTS, sizeof *shared)))
        return false;
    memcpy(material->textures, shared, TEXTURE_SLOTS * sizeof *shared);
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        Texture *texture = material_texture(material, slot);
        if (!texture)
            continue;
        ImageUse use = {slot == TEXTURE_COLOR || slot == TEXTURE_OPACITY, texture->srgb,
                        enough_side(set->images.import, texture, pixels)};
        if (!images_want(&set->images, &used->asset->images.items[texture->image], use,
                         &texture->image))
            return false;
    }
    return true;
}

static bool want_all_images(MaterialSet *set) {
    Import *import = set->images.import;
    size_t first = set->scene->materials.count;
    double *pixels = NULL;
    for (size_t i = 0; i < set->used.count; i++) {
        UsedMaterial *used = &set->used.items[i];
        if (!used->source.material.textures)
            continue;
        if (!(pixels || (pixels = pixels_per_uv(import, first + set->used.count))) ||
            !job_continues(import->job) || !want_images(set, used, pixels[first + i]))
            return false;
    }
    job_free(import->job, pixels);
    return true;
}

/* Heights have no slope between hard texels, so a bump is always blended. */
static bool has_hard_texels(const Import *import, const AssetMaterial *source, TextureSlot slot) {
    const Texture *texture = material_texture(&source->material, slot);
    const Image *image = &import->scene->images.items[texture->image].image;
    if (import->options->filter != FILTER_AUTO)
        return import->options->filter == FILTER_NEAREST && slot != TEXTURE_BUMP;
    return texture->nearest ||
           (source->names_no_filter && slot != TEXTURE_BUMP &&
            image->full_width <= LARGEST_PIXEL_ART && image->full_height <= LARGEST_PIXEL_ART);
}

static bool complete(MaterialSet *set, UsedMaterial *used) {
    const Import *import = set->images.import;
    AssetMaterial *source = &used->source;
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        Texture *texture = material_texture(&source->material, slot);
        if (texture && (texture->image = images_result(&set->images, texture->image)) == NO_INDEX)
            material_clear_texture(&source->material, slot);
        else if (texture)
            texture->nearest = has_hard_texels(import, source, slot);
    }
    return (!source->rules ||
            source->rules(import, source->origin, used->use, &source->material)) &&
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
    if (!want_all_images(set) || !images_load(&set->images, set->scene))
        return false;
    for (size_t i = 0; i < set->used.count; i++)
        if (!job_continues(job) || !complete(set, &set->used.items[i]))
            return false;
    return warn_if_all_invisible(job, set);
}
