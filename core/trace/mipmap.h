/* Prepares the scene's images for look-ups from afar. */
#pragma once

#include "trace/world.h"

/* One for each way in which some texture uses an image. */
bool mipmaps_build(Job *job, World *world);

/* The world's environment: the scene's, or else the studio's. */
bool mipmaps_build_environment(Job *job, World *world);

enum { USE_SRGB = 1, USE_CUT_OUT = 2, MIPMAP_USES = 4 };

/* The alpha of a cut-out shares the mipmap of its colour. */
static inline size_t mipmap_index(const World *world, const Material *material, TextureSlot slot) {
    const Texture *texture = &material->textures[slot];
    const Texture *opacity = material_texture(material, TEXTURE_OPACITY);
    const Image *image = &world->scene->images.items[texture->image].image;
    bool cuts = opacity && opacity->image == texture->image && opacity->channel == CHANNEL_ALPHA;
    bool colors = texture->srgb || (cuts && texture == opacity);
    return (size_t)texture->image * MIPMAP_USES +
           (colors && world->physical && !image->rgbe ? USE_SRGB : 0) +
           (colors && cuts && image->has_alpha ? USE_CUT_OUT : 0);
}

static inline const Mipmap *mipmap_of(const World *world, const Material *material,
                                      TextureSlot slot) {
    return world->mipmaps[mipmap_index(world, material, slot)];
}
