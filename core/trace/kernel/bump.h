/* Textures that hold directions. */
#pragma once

#include "trace/kernel/texture.h"

/* The shading normal under a slot's texture, which the material has. */
Vec bumped_normal(TextureContext *context, TextureSlot slot, BumpKind kind, float strength)
    PER_KERNEL(bumped_normal);

/* The direction in the surface that is x along +u and y along +v. The texture may be NULL. */
Vec tangent_direction(const TextureContext *context, const Texture *texture, Lanes x, Lanes y)
    PER_KERNEL(tangent_direction);
