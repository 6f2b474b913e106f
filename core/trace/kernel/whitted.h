/* The classic look. */
#pragma once

#include "trace/kernel/wavefront.h"

Shade whitted_shade PER_KERNEL(whitted_shade);
