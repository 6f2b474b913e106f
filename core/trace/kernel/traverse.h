/* The questions that can be asked of the world with a bundle of rays. Each reads and writes only
 * the packets in the set. */
#pragma once

#include "trace/kernel/rays.h"

/* How rays see surfaces that aren't quite opaque. */
typedef struct {
    Lanes widths[PACKETS];  /* of the rays at their origins, which blurs cut-outs... */
    Lanes spreads[PACKETS]; /* ...and how much they widen with each unit of distance */
    bool solids_only;       /* they pass what lets half the light through */
    bool from_camera;       /* they pass the backs of single-sided faces */
} RayCones;

/* The nearest surface along each ray. Of surfaces in one plane, the lowest Rank wins, and then the
 * one that the scene lists first. Without a `cones`, rays have no
 * width and pass only holes. */
void trace_closest(Job *job, const World *world, const Ray *rays, PacketSet packets,
                   const RayCones *cones, Hit *hits) PER_KERNEL(trace_closest);

/* The share of light that passes along each ray. It is 0 in lanes without one. Glass that would
 * bend light either blocks it, or passes it unbent. */
void trace_transmittance(Job *job, const World *world, const Ray *rays, PacketSet packets,
                         bool volumes_block, Rgb *passed) PER_KERNEL(trace_transmittance);

INLINE void trace_shadows(Job *job, const World *world, const Ray *rays, PacketSet packets,
                          Rgb *passed) {
    trace_transmittance(job, world, rays, packets, false, passed);
}

/* False only if no ray between the packet's rays, whose directions may have any length, can hit. */
bool trace_may_hit(const World *world, const Ray *corners) PER_KERNEL(trace_may_hit);
