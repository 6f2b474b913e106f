/* The light that comes straight from points and directions. */
#pragma once

#include "trace/kernel/wavefront.h"

typedef struct {
    Ray ray;       /* the shadow ray, which points at the light */
    Lanes falloff; /* what its colours are multiplied by */
} LightSample;

/* Stopping just short, a shadow ray misses the ceiling that its light is set in. */
#define SHADOW_T_MAX (1 - 0x1p-13f)

/* A point of the disc of this radius that faces along `way`, from its middle. */
INLINE Vec point_on_disc(Vec way, float radius, Point2 u) {
    Frame frame = frame_around(way);
    Vec disc = sample_cosine(u);
    return from_frame(&frame, (Vec){disc.x * radius, disc.y * radius, ZERO});
}

/* By inverse squares, the window of KHR_lights_punctual, and the cone. */
INLINE Lanes light_falloff(const WorldLight *light, Vec way, Lanes distance) {
    Lanes cone = saturate(dot(way, vec_splat(&light->cone_axis)) + light->cone_shift);
    Lanes square = distance * distance, window = square * light->per_range_squared;
    Lanes falloff = cone * cone * saturate(nmad(window, window, ONE));
    return light->fade_squared > 0 ? falloff * light->fade_squared / max(square, splat(1e-12f))
                                   : falloff;
}

/* The key and the dimension choose the point of a light that has a radius. */
INLINE LightSample light_sample(const WorldLight *light, const SurfaceInteraction *si, Ints key,
                                uint32_t dimension) {
    Vec place = vec_splat(&light->place);
    bool smoothed = any(positive(si->terminator_offset));
    Vec way = light->distant || !(smoothed || light->radius > 0) ? place
                                                                 : unit(vec_sub(place, si->point));
    if (light->radius > 0)
        place = vec_add(place, point_on_disc(way, light->radius, sample_2d(key, dimension)));
    Vec origin = smoothed ? interaction_shadow_origin(si, way)
                          : interaction_spawn_point(si, si->geometric_normal);
    if (light->distant)
        return (LightSample){{origin, light->radius > 0 ? unit(place) : place, ENDLESS}, ONE};
    Lanes distance = length(vec_sub(place, origin));
    way = vec_scale(vec_sub(place, origin), 1 / distance);
    return (LightSample){{origin, way, distance * SHADOW_T_MAX},
                         light->falls_off ? light_falloff(light, way, distance) : ONE};
}

/* Adds all the lights to the `light` of these packets, which hit something. */
void add_direct_light(Integrator *integrator, Wavefront *wave, PacketSet packets)
    PER_KERNEL(add_direct_light);
