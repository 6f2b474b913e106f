/* What the studio look adds to the shader. */
#pragma once

#include "trace/kernel/shade.h"

/* Finds how much of the sky and the key light reaches a packet's surface, and returns the ambient
 * light there. Probes know only what the camera sees unbent; the rest counts as open. A
 * black surface is lightened a little, so that it keeps its form. */
Rgb studio_ambient(const Render *render, Surface *surface, bool unbent) PER_KERNEL(studio_ambient);

/* The alpha of the contact shadow, for camera rays that hit nothing. */
Lanes studio_floor_shadow(const Render *render, const Ray *ray, Mask lanes)
    PER_KERNEL(studio_floor_shadow);

/* What mirrors and glass show. */
Rgb studio_scenery(const Studio *studio, Vec direction) PER_KERNEL(studio_scenery);

/* A broad highlight spreads the same light thinner; otherwise a low Ns washes a texture out. */
INLINE Lanes studio_gloss(Lanes ns) {
    return ns / (ns + 60);
}

/* Rolls bright light off before it clips, and keeps its hue. */
INLINE void studio_soften(Rgb *light, const Surface *surface) {
    const float knee = 0.7f, room = 0.27f;
    Lanes peak = max(vec_greatest(*light), splat(knee)), excess = peak - knee;
    Lanes scale = (knee + excess * room / (room + excess)) / peak;
    *light = vec_scale(*light, pick(surface->hit & ~surface->unlit, scale, ONE));
}
