#include "trace/kernel/lights.h"

#include "trace/kernel/studio.h"
#include "trace/kernel/traverse.h"

/* Stopping just short, a shadow ray misses the ceiling that its light is set in. */
static const float SHADOW_T_MAX = 1 - 0x1p-13f;

INLINE Ray ray_to_light(const SurfaceInteraction *si, const Lamp *lamp) {
    Vec place = vec_splat(&lamp->place);
    if (lamp->kind != LIGHT_POINT)
        return (Ray){interaction_shadow_origin(si, place), place, ENDLESS};
    Vec origin = interaction_shadow_origin(si, unit(vec_sub(place, si->point)));
    Vec offset = vec_sub(place, origin);
    Lanes distance = length(offset);
    return (Ray){origin, vec_scale(offset, 1 / distance), distance * SHADOW_T_MAX};
}

/* The lanes for which the studio's probes have already measured this lamp. */
INLINE Mask probed_lanes(const Surface *surface, const Lamp *lamp) {
    return lamp->kind == LIGHT_FILL  ? ALL_LANES
           : lamp->kind == LIGHT_KEY ? surface->probed
                                     : NO_LANES;
}

/* Aims the shadow rays. Returns the packets that face the lamp, and those among them with rays. */
static PacketSet face_lamp(Shader *shader, const Level *level, PacketSet packets, const Lamp *lamp,
                           PacketSet *traced) {
    PacketSet facing = 0, with_rays = 0;
    FOR_EACH_BIT (packet, packets) {
        const Surface *surface = &level->surfaces[packet];
        Ray ray = ray_to_light(&surface->si, lamp);
        Lanes rise = dot(surface->si.shading_normal, ray.direction),
              cosine = dot(surface->normal, ray.direction);
        Mask lit = surface->hit & positive(rise) & positive(cosine),
             sent = lit & ~probed_lanes(surface, lamp);
        ray.t_max = pick(sent, ray.t_max, NO_RAY);
        shader->shadow_rays[packet] = ray;
        shader->cosines[packet] = pick(lit, cosine, ZERO);
        *shader->rays_traced += count_lanes(sent);
        facing |= (PacketSet)any(lit) << packet;
        with_rays |= (PacketSet)any(sent) << packet;
    }
    *traced = with_rays;
    return facing;
}

/* (N.H)^Ns, as ((N.H)^2)^(Ns/2) so that H needn't be made a unit. Each step is a long chain of
 * operations, and a short loop of its own lets the processor overlap several packets' chains. */
static void find_highlights(Shader *shader, const Level *level, PacketSet packets) {
    Lanes *highlights = shader->highlights;
    FOR_EACH_BIT (packet, packets) {
        Vec halfway = vec_sub(shader->shadow_rays[packet].direction, level->rays[packet].direction);
        Lanes along = max(dot(level->surfaces[packet].normal, halfway), ZERO);
        highlights[packet] = min(along * along / dot(halfway, halfway), ONE);
    }
    FOR_EACH_BIT (packet, packets)
        highlights[packet] = power(highlights[packet], level->surfaces[packet].ns * 0.5f);
}

/* S (Kd (N.L) id + Ks (N.H)^Ns is) */
static void add_lamp(Shader *shader, Level *level, PacketSet packets, PacketSet shiny,
                     const Lamp *lamp) {
    PacketSet traced, facing = face_lamp(shader, level, packets, lamp, &traced);
    if (traced)
        trace_shadows(shader->render->job, shader->render->world, shader->shadow_rays, traced,
                      shader->passed);
    find_highlights(shader, level, facing & shiny);
    FOR_EACH_BIT (packet, facing) {
        const Surface *surface = &level->surfaces[packet];
        Lanes highlight = pick(surface->shiny, shader->highlights[packet], ZERO);
        Rgb s = shader->passed[packet], *sum = &level->light[packet].rgb;
        if (lamp->kind >= LIGHT_KEY) {
            highlight *= studio_gloss(surface->ns);
            s = vec_pick(probed_lanes(surface, lamp),
                         vec_of(lamp->kind == LIGHT_KEY ? surface->key : surface->sky), s);
        }
        Rgb light =
            vec_scale(vec_mul(surface->kd, rgb_splat(lamp->diffuse)), shader->cosines[packet]);
        light = vec_along(light, vec_mul(surface->ks, rgb_splat(lamp->specular)), highlight);
        *sum = vec_pick(positive(shader->cosines[packet]), vec_mad(s, light, *sum), *sum);
    }
}

void light_surfaces(Shader *shader, Level *level, PacketSet packets) {
    const View *view = shader->render->view;
    PacketSet shiny = 0;
    FOR_EACH_BIT (packet, packets) {
        Surface *surface = &level->surfaces[packet];
        shiny |= (PacketSet)any(surface->shiny) << packet;
        Rgb ambient = view->flat         ? vec_of(ONE)
                      : view->has_studio ? studio_ambient(shader->render, surface, level->unbent)
                                         : rgb_splat(view->ambient);
        level->light[packet].rgb = vec_pick(
            surface->hit, vec_mad(surface->ka, ambient, surface->ke), level->light[packet].rgb);
    }
    for (size_t i = 0; i < view->light_count && job_continues(shader->render->job); i++)
        add_lamp(shader, level, packets, shiny, &shader->render->lamps[i]);
}
