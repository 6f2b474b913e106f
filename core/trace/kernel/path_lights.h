/* The two ways in which a path finds light: shadow rays from each surface (next-event estimation),
 * and its own rays. Each is weighed against the other by Veach's power heuristic (1997). Lamps are
 * the lights that are points, discs or directions. */
#pragma once

#include "trace/emitters.h"
#include "trace/kernel/path.h"

/* Queues shadow rays for these lanes of a prepared surface. `weight` is its part in the sample. */
void sample_lights(PathTracer *tracer, Vertex *vertex, Mask lanes, Rgb weight)
    PER_KERNEL(sample_lights);

/* For rays that hit nothing: takes `light` off their samples as far as the floor lies in shadow. */
void sample_floor(PathTracer *tracer, const Vertex *vertex, Mask lanes, Rgb light)
    PER_KERNEL(sample_floor);

/* Traces all that is queued. */
void trace_queued_shadows(PathTracer *tracer) PER_KERNEL(trace_queued_shadows);

/* What the rays themselves find: far away, on a surface, and on their way. */
Rgb light_from_afar(const PathTracer *tracer, const Vertex *vertex, Mask lanes)
    PER_KERNEL(light_from_afar);
Rgb light_from_surface(const PathTracer *tracer, const Vertex *vertex, const Hit *hit)
    PER_KERNEL(light_from_surface);
Rgb light_from_lamps(const PathTracer *tracer, const Vertex *vertex, Mask lanes)
    PER_KERNEL(light_from_lamps);

/* Fills in their radiance. */
void probe_emitters(const Render *render, EmitterProbe *probes, size_t count)
    PER_KERNEL(probe_emitters);

/* Light that has bounced is rarely this bright, and then shows as a firefly. Only a photo that is
 * to be denoised gives it up. */
INLINE Rgb without_fireflies(const PathTracer *tracer, const PhotoPath *path, Rgb light) {
    const View *view = tracer->render->view;
    if (!view->photo.denoised)
        return light;
    Lanes most = pick(path_is(path, PATH_INDIRECT), splat(2),
                      pick(less(splat(0.1f), path->blur), splat(12), splat(32))) /
                 view->exposure;
    return vec_scale(light, most / max(vec_greatest(light), most));
}
