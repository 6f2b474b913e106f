/* What a material's textures, and a mesh's vertex colours, say where a packet's rays hit. */
#pragma once

#include "trace/kernel/interaction.h"
#include "trace/kernel/mipmap.h"

/* Some lanes of a packet, which all show one material. */
typedef struct {
    const World *world;
    const Material *material;
    const Hit *hit;
    const SurfaceInteraction *si; /* NULL if only the coordinates are known */
    Mask lanes;
    bool bicubic;

    /* For a material with textures. */
    Mask on_mesh, repeat_u, repeat_v; /* the last two by the shapes' own rule */
    UvDerivatives sets[2];
    Point2 blurs[2];
    const Texture *last; /* often one image holds several numbers, and is read once */
    Rgba last_value;
} TextureContext;

/* Finds the coordinates, and blurs them to what a ray of this direction and width covers. The
 * fields up to `bicubic` must be set. */
void texture_context_locate(TextureContext *context, Vec direction, Lanes width)
    PER_KERNEL(texture_context_locate);

/* The same for a ray without width that hits one mesh, which needs no `si`. */
void texture_context_locate_sharp(TextureContext *context, const Object *object)
    PER_KERNEL(texture_context_locate_sharp);

/* For a slot that the material has. Colours are in the light that the look works in. */
Rgba texture_read(TextureContext *context, TextureSlot slot) PER_KERNEL(texture_read);
Lanes texture_read_channel(TextureContext *context, TextureSlot slot)
    PER_KERNEL(texture_read_channel);

/* The lanes without vertex colours are taken out of `lanes`. */
Rgba texture_vertex_color(const TextureContext *context, Mask *lanes)
    PER_KERNEL(texture_vertex_color);

/* By the material's alpha mode. It is always bilinear, so shading finds holes where the rays did.
 */
Lanes texture_opacity(TextureContext *context) PER_KERNEL(texture_opacity);

INLINE Rgb textured_color(TextureContext *context, TextureSlot slot, Color factor) {
    return material_texture(context->material, slot)
               ? vec_mul(rgb_splat(factor), texture_read(context, slot).rgb)
               : rgb_splat(factor);
}

INLINE Lanes textured_value(TextureContext *context, TextureSlot slot, float factor) {
    return factor != 0 && material_texture(context->material, slot)
               ? factor * texture_read_channel(context, slot)
               : splat(factor);
}

/* Where on its image a texture is read. */
MipmapPoint texture_point(const TextureContext *context, const Texture *texture)
    PER_KERNEL(texture_point);
