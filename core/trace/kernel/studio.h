/* The studio look: the metallic-roughness model without noise. */
#pragma once

#include "trace/kernel/wavefront.h"

Shade studio_shade PER_KERNEL(studio_shade);
