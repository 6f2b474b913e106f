/* The light that comes back along a bundle of rays. */
#pragma once

#include "trace/kernel/color.h"
#include "trace/kernel/surface.h"
#include "trace/kernel/traverse.h"
#include "trace/render.h"

enum { MAX_SPAWNED_RAYS = 4096, MAX_LAYERS = 256 };

/* What a ray inherits from those before it. */
typedef struct {
    Rgb weight;      /* in its sample */
    Lanes width;     /* at its origin */
    Lanes allowance; /* reflected and refracted rays that its sample may still spawn */
} Path;

/* One bundle, and below it the next that its hits spawn. Rays fill the lanes from the first on.
 * The spare packet is room for packing them. */
typedef struct Level {
    Ray rays[PACKETS + 1];
    Path paths[PACKETS + 1];
    Rgba light[PACKETS + 1]; /* alpha is multiplied in */
    Surface surfaces[PACKETS];
    Rgb shares[PACKETS];   /* of the next level's light in this one's... */
    Mask spawned[PACKETS]; /* ...for these lanes */
    uint32_t ray_count;
    uint32_t depth_left, layers;
    bool unbent;    /* these are still the camera's rays */
    bool uncovered; /* what they miss is left to the picture's backdrop */
    struct Level *next;
} Level;

struct Shader {
    Level first;
    Hit hits[PACKETS];
    RayCones cones;
    Ray shadow_rays[PACKETS];
    Lanes cosines[PACKETS], highlights[PACKETS]; /* of the lamp at hand */
    Rgb passed[PACKETS];
    Render *render;
    size_t *rays_traced;
};

/* The worker's own; NULL if the job has failed. */
Shader *shader_for(Render *render, size_t worker) PER_KERNEL(shader_for);

/* Fills in the level's `light`. */
void shade(Shader *shader, Level *level) PER_KERNEL(shade);

INLINE PacketSet level_packets(const Level *level) {
    return first_packets((level->ray_count + LANES - 1) / LANES);
}
