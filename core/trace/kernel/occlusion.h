/* Fills and reads the occlusion cache. */
#pragma once

#include "trace/kernel/camera.h"
#include "trace/kernel/wavefront.h"
#include "trace/tiling.h"

TileTask occlusion_trace PER_KERNEL(occlusion_trace);
TileTask occlusion_smooth PER_KERNEL(occlusion_smooth);

/* Sets the wavefront's `visibilities` for these packets, which hit something. */
void occlusion_look_up(Integrator *integrator, Wavefront *wave, PacketSet packets)
    PER_KERNEL(occlusion_look_up);

/* They are 1 in the lanes not asked about. A detail that the camera sees `directly`, but that is
 * too thin to have records, takes after whatever is near it. Any other point without records is
 * taken to be partly closed in. */
Visibilities occlusion_at(const Render *render, Vec point, Vec normal, Mask lanes, bool directly)
    PER_KERNEL(occlusion_at);

/* The alpha of the shadow on the floor, for rays that hit nothing. */
Lanes floor_shadow(const Render *render, const Ray *ray, Mask lanes) PER_KERNEL(floor_shadow);

/* Whether every record that the tile at this pixel would read is wholly open. */
bool occlusion_is_open(const OcclusionCache *cache, uint32_t x, uint32_t y)
    PER_KERNEL(occlusion_is_open);

/* Where the lines of rays come down on the floor. Those that don't are taken out of `lanes`. */
INLINE Vec floor_under(const Render *render, const Ray *ray, Mask *lanes) {
    Vec up = vec_splat(&render->up);
    Lanes height = dot(ray->origin, up) - render->floor, descent = -dot(ray->direction, up);
    *lanes &= less(splat(1e-4f), descent);
    return vec_along(ray->origin, ray->direction, height / descent);
}

INLINE Lanes edge_fade(Lanes place, float size, float margin, float share) {
    return smooth_step((min(place, size - place) - margin) / (size * share));
}

/* The floor's shadow fades over this share of the picture, and ends `margin` pixels from its edge.
 */
INLINE Lanes floor_fade(const Render *render, Vec point, float margin, float share) {
    Lanes x, y;
    camera_project(&render->camera, point, &x, &y);
    return edge_fade(x, (float)render->view->width, margin, share) *
           edge_fade(y, (float)render->view->height, margin, share);
}
