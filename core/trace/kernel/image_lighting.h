/* The environment's light on a surface, from its prefiltered parts and the occlusion cache. */
#pragma once

#include "trace/kernel/wavefront.h"

/* For a packet whose BSDF is prepared. A sharp reflection that matters is left out of the result,
 * and becomes the packet's mirror, to be traced. */
Rgb image_lighting(const Render *render, Wavefront *wave, size_t packet) PER_KERNEL(image_lighting);
