/* Soft shadows without noise, at a few rays a pixel. Before the picture is drawn, a coarse grid of
 * points that the camera sees each send a handful of rays to the sky and the key light.
 * Neighbours use different directions, and are averaged where they lie on the same surface
 * (interleaved sampling, Keller and Heidrich 2001). Samples then interpolate the grid. */
#pragma once

#include "trace/kernel/shade.h"

/* The share of each light that arrives. It is 1 in the lanes not asked about. */
typedef struct {
    Lanes sky, key;
} Exposure;

void measure_probes(Render *render, uint32_t x, uint32_t y, size_t worker)
    PER_KERNEL(measure_probes);
void smooth_probes(Render *render, uint32_t x, uint32_t y, size_t worker) PER_KERNEL(smooth_probes);
void polish_probes(Render *render, uint32_t x, uint32_t y, size_t worker) PER_KERNEL(polish_probes);

/* For points that the camera sees. With `borrow`, a detail too thin to have probes of its own takes
 * after whatever is near it. */
Exposure probes_read(const Render *render, Vec point, Vec normal, Mask lanes, bool borrow)
    PER_KERNEL(probes_read);

/* Whether every probe that the tile at this pixel would read sees the whole sky. */
bool probes_are_open(const OcclusionCache *cache, uint32_t x, uint32_t y)
    PER_KERNEL(probes_are_open);

/* Where the lines of camera rays come down on the floor. Those that don't are taken out of `lanes`.
 */
INLINE Vec floor_under(const OcclusionCache *cache, const Ray *ray, Mask *lanes) {
    Vec up = vec_splat(&cache->up);
    Lanes height = dot(ray->origin, up) - cache->floor, descent = -dot(ray->direction, up);
    *lanes &= less(splat(1e-4f), descent);
    return vec_along(ray->origin, ray->direction, height / descent);
}

INLINE size_t probe_index(const OcclusionCache *cache, ptrdiff_t column, ptrdiff_t row) {
    return (size_t)(row + PROBE_BORDER_ROWS) * cache->stride + (size_t)(column + PROBE_BORDER);
}
