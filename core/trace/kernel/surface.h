/* All that the shading equations need to know where a packet's rays hit. */
#pragma once

#include "trace/kernel/spot.h"

/* Colours and Ns are after their maps. Only the lanes in `hit` mean anything. */
typedef struct {
    Spot spot;
    Vec normal; /* the shading normal, facing the ray's side */
    Rgb ka, kd, ks, ke, tf;
    Lanes ns, ni, opacity;
    Lanes sky, key; /* the share of the studio's sky and key light that reaches it */
    Mask hit, shiny, mirror, glass;
} Surface;

/* `width` is that of each ray where it hits. */
void surface_find(const World *world, const Ray *ray, const Hit *hit, Lanes width, bool bicubic,
                  Surface *surface) PER_KERNEL(surface_find);
