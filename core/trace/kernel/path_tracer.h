/* The photo look's integrator. */
#pragma once

#include "trace/kernel/path.h"

/* Follows the paths of the first queue to their ends, and fills in their samples. The n-th of them
 * belongs to the n-th sample. */
void trace_paths(PathTracer *tracer) PER_KERNEL(trace_paths);
