/* The questions that can be asked of the world with a bundle of rays. Each reads and writes only
 * the packets in the set. */
#pragma once

#include "trace/kernel/rays.h"

/* The nearest surface along each ray that is more opaque than `clear`. Of surfaces equally near,
 * the one that the scene lists first wins. */
void trace_nearest(Job *job, const World *world, const Ray *rays, PacketSet packets, float clear,
                   Hit *hits) PER_KERNEL(trace_nearest);

/* The share of light that passes along each ray. It is 0 in lanes without one. */
void trace_shadows(Job *job, const World *world, const Ray *rays, PacketSet packets, Rgb *passed)
    PER_KERNEL(trace_shadows);

/* False only if no ray between the packet's rays, whose directions may have any length, can hit. */
bool trace_may_hit(const World *world, const Ray *corners) PER_KERNEL(trace_may_hit);
