#include "trace/kernel/lights.h"

#include "trace/kernel/studio.h"
#include "trace/kernel/traverse.h"

/* Stopping just short, a shadow ray misses the ceiling that its light is set in. */
static const float SHADOW_REACH = 1 - 0x1p-13f;

/* Kd (N.L) id + Ks (N.H)^Ns is */
INLINE Rgb phong(const Surface *surface, const Lamp *lamp, Vec to_light, Vec to_eye, Mask lanes) {
    Rgb diffuse =
        vec_scale(vec_mul(surface->kd, rgb_splat(lamp->diffuse)), dot(surface->normal, to_light));
    if (!any(lanes & surface->shiny))
        return diffuse;
    Vec halfway = unit(vec_add(to_light, to_eye));
    Lanes highlight = power(min(dot(surface->normal, halfway), ONE), surface->ns);
    if (lamp->kind >= LIGHT_KEY)
        highlight *= studio_gloss(surface->ns);
    return vec_pick(surface->shiny,
                    vec_along(diffuse, vec_mul(surface->ks, rgb_splat(lamp->specular)), highlight),
                    diffuse);
}

/* The lift matters only where light grazes; elsewhere it would just move other things' shadows. */
INLINE Ray ray_to_light(const Spot *spot, const Lamp *lamp) {
    Ray ray = {vec_along(spot->point, spot->facet, spot->margin), vec_splat(&lamp->place), ENDLESS};
    if (lamp->kind == LIGHT_POINT) {
        Vec offset = vec_sub(ray.direction, ray.origin);
        Lanes distance = length(offset);
        ray.direction = vec_scale(offset, 1 / distance);
        ray.reach = distance * SHADOW_REACH;
    }
    Lanes grazing = saturate(nmad(splat(3), dot(spot->smooth, ray.direction), splat(2)));
    ray.origin = vec_along(ray.origin, spot->lift, grazing);
    return ray;
}

/* In a mirror or through glass, where probes don't reach, the studio's key is a plain sun. */
static void add_lamp(Shader *shader, Level *level, PacketSet packets, const Lamp *lamp) {
    bool probed = lamp->kind == LIGHT_FILL || (lamp->kind == LIGHT_KEY && level->unbent);
    PacketSet facing = 0;
    FOR_EACH_BIT (packet, packets) {
        const Surface *surface = &level->surfaces[packet];
        Ray ray = ray_to_light(&surface->spot, lamp);
        Mask lit = surface->hit & positive(dot(surface->normal, ray.direction)) &
                   positive(dot(surface->spot.smooth, ray.direction));
        if (!any(lit))
            continue;
        Vec to_eye = vec_sub(vec_of(ZERO), level->rays[packet].direction);
        Rgb light = phong(surface, lamp, ray.direction, to_eye, lit);
        lit &= positive(vec_greatest(light));
        shader->unshadowed[packet] = vec_pick(lit, light, vec_of(ZERO));
        facing |= (PacketSet)any(lit) << packet;
        if (probed) {
            shader->passed[packet] =
                vec_of(pick(lit, lamp->kind == LIGHT_KEY ? surface->key : surface->sky, ZERO));
        } else {
            ray.reach = pick(lit, ray.reach, NO_RAY);
            shader->shadow_rays[packet] = ray;
            shader->rays_traced += count_lanes(lit);
        }
    }
    if (facing && !probed)
        trace_shadows(shader->frame->job, shader->frame->world, shader->shadow_rays, facing,
                      shader->passed);
    FOR_EACH_BIT (packet, facing)
        level->light[packet].rgb =
            vec_mad(shader->passed[packet], shader->unshadowed[packet], level->light[packet].rgb);
}

void light_surfaces(Shader *shader, Level *level, PacketSet packets) {
    const Shot *shot = shader->frame->shot;
    FOR_EACH_BIT (packet, packets) {
        Surface *surface = &level->surfaces[packet];
        Rgb ambient = shot->flat         ? vec_of(ONE)
                      : shot->has_studio ? studio_ambient(shader->frame, surface, level->unbent)
                                         : rgb_splat(shot->ambient);
        level->light[packet].rgb =
            vec_pick(surface->hit, vec_mul(surface->ka, ambient), level->light[packet].rgb);
    }
    for (size_t i = 0; i < shot->light_count && !shader->frame->job->failed; i++)
        add_lamp(shader, level, packets, &shader->frame->lamps[i]);
    FOR_EACH_BIT (packet, packets) {
        const Surface *surface = &level->surfaces[packet];
        Rgb *light = &level->light[packet].rgb;
        Rgb reflected = shot->studio.lit ? studio_soften(*light) : *light;
        *light = vec_pick(surface->hit, vec_add(surface->ke, reflected), *light);
    }
}
