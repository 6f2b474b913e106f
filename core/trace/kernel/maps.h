/* What a material's maps say at a spot. */
#pragma once

#include "trace/kernel/interaction.h"
#include "trace/kernel/texture.h"

/* Where some lanes of a packet lie on their maps, before each map's own scale and offset. */
typedef struct {
    TexturePoint point;
    Vec u_gradient, v_gradient;
    Mask on_mesh;
} Lookup;

/* The look-up starts out sharp and bilinear. */
void lookup_prepare(const World *world, const Hit *hit, const SurfaceInteraction *si,
                    const Whereabouts *where, Mask lanes, Lookup *lookup)
    PER_KERNEL(lookup_prepare);

/* Blurs it to what a ray of this width covers. */
void lookup_widen(Lookup *lookup, const SurfaceInteraction *si, Vec direction, Lanes width)
    PER_KERNEL(lookup_widen);

/* In linear light, if the picture is lit in it. */
Rgb map_color(const World *world, const Texture *map, const Lookup *lookup) PER_KERNEL(map_color);

/* What Ns is multiplied by. */
Lanes map_exponent(const World *world, const Material *material, const Lookup *lookup)
    PER_KERNEL(map_exponent);

/* Always bilinear, so that the shader finds the holes where the rays did. */
Lanes map_opacity(const World *world, const Material *material, const Lookup *lookup)
    PER_KERNEL(map_opacity);

/* The shading normal under the material's relief map. */
Vec map_normal(const World *world, const Material *material, const Lookup *lookup, const Hit *hit,
               const SurfaceInteraction *si) PER_KERNEL(map_normal);
