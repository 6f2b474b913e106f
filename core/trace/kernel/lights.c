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

INLINE Ray ray_to_light(const Spot *spot, const Lamp *lamp) {
    Vec origin = vec_along(spot->point, spot->facet, spot->margin), place = vec_splat(&lamp->place);
    if (lamp->kind != LIGHT_POINT)
        return (Ray){origin, place, ENDLESS};
    Vec offset = vec_sub(place, origin);
    Lanes distance = length(offset);
    return (Ray){origin, vec_scale(offset, 1 / distance), distance * SHADOW_REACH};
}

/* Long enough for the ray to climb from the facet to well above the surface that it stands for. */
INLINE Grace grace_for(const Surface *surface, Lanes rise) {
    return (Grace){surface->object, surface->spot.depth * 3 / max(rise, splat(0.03f))};
}

/* Adds at once the light that the studio's probes have measured, and returns the lanes left. */
INLINE Mask add_probed(Rgb *sum, const Surface *surface, const Lamp *lamp, Rgb light, Mask lit) {
    Mask known = lamp->kind == LIGHT_KEY ? lit & surface->probed : lit;
    *sum = vec_pick(
        known, vec_along(*sum, light, lamp->kind == LIGHT_KEY ? surface->key : surface->sky), *sum);
    return lit & ~known;
}

static void add_lamp(Shader *shader, Level *level, PacketSet packets, const Lamp *lamp) {
    PacketSet facing = 0;
    FOR_EACH_BIT (packet, packets) {
        const Surface *surface = &level->surfaces[packet];
        Ray ray = ray_to_light(&surface->spot, lamp);
        Lanes rise = dot(surface->spot.smooth, ray.direction);
        Mask lit = surface->hit & positive(rise) & positive(dot(surface->normal, ray.direction));
        if (!any(lit))
            continue;
        Vec to_eye = vec_sub(vec_of(ZERO), level->rays[packet].direction);
        Rgb light = phong(surface, lamp, ray.direction, to_eye, lit);
        lit &= positive(vec_greatest(light));
        if (lamp->kind >= LIGHT_KEY)
            lit = add_probed(&level->light[packet].rgb, surface, lamp, light, lit);
        if (!any(lit))
            continue;
        ray.reach = pick(lit, ray.reach, NO_RAY);
        shader->shadow_rays[packet] = ray;
        shader->graces[packet] = grace_for(surface, rise);
        shader->unshadowed[packet] = vec_pick(lit, light, vec_of(ZERO));
        shader->rays_traced += count_lanes(lit);
        facing |= 1U << packet;
    }
    if (facing)
        trace_shadows(shader->frame->job, shader->frame->world, shader->shadow_rays, facing,
                      shader->graces, shader->passed);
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
        level->light[packet].rgb = vec_pick(
            surface->hit, vec_mad(surface->ka, ambient, surface->ke), level->light[packet].rgb);
    }
    for (size_t i = 0; i < shot->light_count && job_continues(shader->frame->job); i++)
        add_lamp(shader, level, packets, &shader->frame->lamps[i]);
}
