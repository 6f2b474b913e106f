/* The recursion that the classic and studio looks share, a bundle at a time. The rays that a
 * wavefront's hits spawn are packed into the next, and their light is unpacked from it, so that
 * each sample's sum has one fixed order. */
#pragma once

#include "trace/kernel/color.h"
#include "trace/kernel/medium.h"
#include "trace/kernel/pack.h"
#include "trace/kernel/traverse.h"
#include "trace/render.h"

enum { MAX_SPAWNED_RAYS = 4096, MAX_LAYERS = 256 };

/* A ray with less weight in its sample, in every channel, is dropped. */
#define MIN_WEIGHT (1 / 1024.f)

/* What a ray inherits from those before it. */
typedef struct {
    Rgb weight;      /* in its sample */
    Lanes width;     /* at its origin */
    Lanes allowance; /* reflected and refracted rays that its sample may still spawn */
    Ints key;        /* of its sample */
} Path;

/* What it also inherits in the physical looks. */
typedef struct {
    MediumStack media;
    Lanes roughness; /* the greatest that it has been mirrored at */
    Vec gaze;        /* the direction of its camera ray */
} PhysicalPath;

typedef enum { BRANCH_TRANSMITTED, BRANCH_REFLECTED, BRANCH_UNBENT, BRANCHES } Branch;

/* A ray that a surface sends on, and the share of its light that comes back. */
typedef struct {
    Mask lanes;
    Vec direction;
    Rgb share;
} Bounce;

/* What the occlusion cache says of some points. */
typedef struct {
    Lanes of[VISIBILITIES];
    Mask sunken; /* in a groove that may be too narrow to have records */
} Visibilities;

/* Rays fill the lanes from the first on. The spare packet is room for packing them. */
typedef struct Wavefront {
    Ray rays[PACKETS + 1];
    Path paths[PACKETS + 1];
    Rgba light[PACKETS + 1]; /* alpha is multiplied in */
    Rgb shares[PACKETS];     /* of the next wavefront's light in this one's... */
    Mask spawned[PACKETS];   /* ...for these lanes */
    uint32_t ray_count;
    uint32_t depth_left, layers;
    float spread;   /* how much its rays widen with each unit of distance */
    bool unbent;    /* these are still the camera's rays */
    bool uncovered; /* what they miss is left to the picture's backdrop */
    bool dense;     /* a pixel has enough of its samples to share out rays among them */
    struct Wavefront *next;
    Surface surfaces[PACKETS];

    /* The studio's. */
    PhysicalPath physical[PACKETS + 1];
    Rgb transmittances[PACKETS]; /* from each ray's origin to its hit */
    Visibilities visibilities[PACKETS];
    Bounce mirrors[PACKETS];
    Lanes mirror_roughness[PACKETS];
    Mask frosted[PACKETS]; /* the lanes whose transmitted ray is drawn by chance */
} Wavefront;

/* A thread's scratch memory. */
struct Integrator {
    Wavefront first;
    Hit hits[PACKETS];
    RayCones cones;
    Ray shadow_rays[PACKETS];
    Lanes falloffs[PACKETS]; /* of the light at hand; 0 where a surface doesn't face it */
    Rgb passed[PACKETS];
    Render *render;
    size_t *rays_traced;
};

/* Fills in a wavefront's `light`. */
typedef void Shade(Integrator *integrator, Wavefront *wave);

/* The thread's own; NULL if the job has failed. */
Integrator *integrator_for(Render *render, size_t worker) PER_KERNEL(integrator_for);
void integrator_free(Job *job, Integrator *integrator) PER_KERNEL(integrator_free);

/* Fills in the surfaces, and returns the packets in which some ray hit one. Rays that have run out
 * of depth hit nothing, but leave nothing uncovered. */
PacketSet wavefront_intersect(Integrator *integrator, Wavefront *wave)
    PER_KERNEL(wavefront_intersect);

/* Empties the next wavefront. False if there was no memory for one. */
bool wavefront_open_next(Integrator *integrator, Wavefront *wave) PER_KERNEL(wavefront_open_next);

/* Shades what was spawned from these packets, and adds its light to theirs. With `uncovers`, the
 * backdrop may show along it. */
void wavefront_follow(Integrator *integrator, Wavefront *wave, PacketSet packets, Branch branch,
                      bool uncovers, Shade *shade) PER_KERNEL(wavefront_follow);

INLINE PacketSet wavefront_packets(const Wavefront *wave) {
    return first_packets((wave->ray_count + LANES - 1) / LANES);
}

/* What a surface's opacity leaves passes straight on. */
INLINE Bounce unbent_bounce(const Wavefront *wave, size_t packet) {
    const Surface *surface = &wave->surfaces[packet];
    return (Bounce){surface->hit & less(surface->opacity, ONE), wave->rays[packet].direction,
                    vec_of(1 - surface->opacity)};
}

/* Packs one packet's bounce into the next wavefront. `physical` is NULL in the classic look. */
INLINE void wavefront_spawn(Wavefront *wave, size_t packet, Branch branch, const Bounce *bounce,
                            const PhysicalPath *physical) {
    Path path = wave->paths[packet];
    path.weight = vec_mul(path.weight, bounce->share);
    path.allowance -= (float)(branch != BRANCH_UNBENT);
    Mask lanes = bounce->lanes & at_most(splat(MIN_WEIGHT), vec_greatest(path.weight)) &
                 ~negative(path.allowance);
    wave->spawned[packet] = lanes;
    if (!any(lanes))
        return;
    wave->shares[packet] = bounce->share;
    Wavefront *next = wave->next;
    Ray ray = {interaction_spawn_point(&wave->surfaces[packet].si, bounce->direction),
               bounce->direction, ENDLESS};
    pack(next->rays, next->ray_count, &ray, sizeof ray, lanes);
    pack(next->paths, next->ray_count, &path, sizeof path, lanes);
    if (physical)
        pack(next->physical, next->ray_count, physical, sizeof *physical, lanes);
    next->ray_count += count_lanes(lanes);
}
