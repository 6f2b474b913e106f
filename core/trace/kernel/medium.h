/* The volumes that a path is inside of, so that glass knows what lies on its other side. Where
 * volumes overlap, the one that was entered last counts. */
#pragma once

#include "trace/kernel/surface.h"

/* Each is a material's index plus 1, or 0 for none. The innermost comes first. */
typedef struct {
    Ints materials[3];
} MediumStack;

/* Beyond a volume's surface. Where two volumes share a wall, a ray finds only one of its faces, so
 * to enter the volume that lies just outside is to return to it. */
INLINE MediumStack medium_beyond(const MediumStack *stack, const Surface *surface) {
    const Ints *in = stack->materials, own = surface->si.material + 1, none = {0};
    Mask first = equal_int(in[0], own), second = equal_int(in[1], own) & ~first;
    Mask entering = surface->si.entering & surface->bsdf.pbr.volume;
    Mask leaving = ~surface->si.entering & surface->bsdf.pbr.volume;
    Mask push = entering & ~second, pop = (leaving & first) | (entering & second);
    Mask drop_second = pop | (leaving & second);
    Mask drop_third = drop_second | (leaving & equal_int(in[2], own));
    return (MediumStack){{pick_int(push, own, pick_int(pop, in[1], in[0])),
                          pick_int(push, in[0], pick_int(drop_second, in[2], in[1])),
                          pick_int(push, in[1], pick_int(drop_third, none, in[2]))}};
}

INLINE Lanes medium_ior(const World *world, Ints medium, Mask lanes) {
    Lanes ior = ONE;
    for (Mask rest = lanes & less_int(splat_int(0), medium); any(rest);) {
        uint32_t index;
        Mask alike = next_unique(&rest, &medium, &index);
        ior = pick(alike, splat(fmaxf(world->scene->materials.items[index - 1].ior, 0.01f)), ior);
    }
    return ior;
}

/* Sets the ratio of indices where the surface is a volume's. A ray that leaves a volume which it
 * never entered started inside it. */
INLINE void medium_set_eta(const World *world, const MediumStack *stack, Surface *surface) {
    PbrBsdf *bsdf = &surface->bsdf.pbr;
    if (!any(bsdf->volume))
        return;
    const Ints *in = stack->materials, own = surface->si.material + 1;
    Mask known = surface->si.entering | equal_int(in[0], own) | equal_int(in[1], own) |
                 equal_int(in[2], own);
    Lanes before = medium_ior(world, pick_int(known, in[0], own), bsdf->volume);
    Lanes beyond = medium_ior(world, medium_beyond(stack, surface).materials[0], bsdf->volume);
    bsdf->eta = pick(bsdf->volume, beyond / before, bsdf->eta);
}

/* The share of light that passes this far, by Beer and Lambert's law. */
INLINE Rgb medium_transmittance(const World *world, const MediumStack *stack, Lanes distance,
                                Mask lanes) {
    Rgb passed = vec_of(ONE);
    for (Mask rest = lanes & less_int(splat_int(0), stack->materials[0]); any(rest);) {
        uint32_t index;
        Mask alike = next_unique(&rest, &stack->materials[0], &index);
        Color absorption = world->scene->materials.items[index - 1].pbr.absorption;
        if (color_is_black(absorption))
            continue;
        Rgb depth = vec_scale(rgb_splat(absorption), distance * (float)(-1 / world->scale));
        passed = vec_pick(
            alike, (Rgb){exponential(depth.x), exponential(depth.y), exponential(depth.z)}, passed);
    }
    return passed;
}
