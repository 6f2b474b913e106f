/* All that the shading equations need to know where a packet's rays hit. */
#pragma once

#include "trace/kernel/interaction.h"

/* The studio's probes pass through surfaces that are at most this opaque. */
#define PROBE_CLEAR 0.9f

/* Colours and Ns are after their maps. Only the lanes in `hit` mean anything. */
typedef struct {
    SurfaceInteraction si;
    Vec normal; /* the shading normal, facing the ray's side */
    Rgb ka, kd, ks, ke, tf;
    Lanes ns, ni, opacity;
    Lanes sky, key; /* the share of the studio's sky and key light that reaches it */
    Ints object;
    Mask hit, shiny, mirror, glass, unlit;
    Mask probed; /* the studio's probes may lie on it */
} Surface;

/* `width` is that of each ray where it hits. */
void surface_find(const World *world, const Ray *ray, const Hit *hit, Lanes width, bool bicubic,
                  Surface *surface) PER_KERNEL(surface_find);
