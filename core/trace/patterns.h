/* The fixed patterns in which rays are spread over a pixel, the sky and the key light. */
#pragma once

#include "trace/render.h"

void sample_pattern_fill(SamplePattern *pattern, uint32_t count);

/* `key` points to the key light, and `reach` is the length of the longest ray to the sky. */
void probe_patterns_fill(ProbePattern patterns[PROBE_PATTERNS], Vec3 key, double t_max);
