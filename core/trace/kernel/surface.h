/* All that an integrator needs to know where a packet's rays hit. */
#pragma once

#include "trace/kernel/bsdf.h"
#include "trace/kernel/interaction.h"

/* Only the lanes in `hit` mean anything. */
typedef struct {
    Mask hit;
    Mask unlit; /* its emission is a colour to be shown as it is */
    Mask textured;
    SurfaceInteraction si;
    Rgb emission;
    Lanes opacity;
    Lanes occlusion; /* as its texture says */
    Bsdf bsdf;       /* a metallic-roughness one is yet to be prepared */
} Surface;

/* `width` is that of each ray where it hits. */
void surface_at(const World *world, const Ray *ray, const Hit *hit, Lanes width, bool bicubic,
                Surface *surface) PER_KERNEL(surface_at);
