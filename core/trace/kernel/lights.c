#include "trace/kernel/lights.h"

/* Aims the shadow rays, and returns the packets that have any. */
static PacketSet face_light(Integrator *integrator, const Wavefront *wave, PacketSet packets,
                            size_t index) {
    const WorldLight *light = &integrator->render->lights.items[index];
    PacketSet facing = 0;
    FOR_EACH_BIT (packet, packets) {
        const Surface *surface = &wave->surfaces[packet];
        LightSample sample =
            light_sample(light, &surface->si, wave->paths[packet].key, ~(uint32_t)index);
        Vec way = sample.ray.direction;
        Mask lit = surface->hit & ~surface->unlit & positive(dot(surface->si.shading_normal, way)) &
                   positive(dot(bsdf_normal(&surface->bsdf), way)) & positive(sample.falloff);
        sample.ray.t_max = pick(lit, sample.ray.t_max, NO_RAY);
        integrator->shadow_rays[packet] = sample.ray;
        integrator->falloffs[packet] = sample.falloff;
        *integrator->rays_traced += count_lanes(lit);
        facing |= (PacketSet)any(lit) << packet;
    }
    return facing;
}

static void add_light(Integrator *integrator, Wavefront *wave, PacketSet packets, size_t index) {
    const Render *render = integrator->render;
    const WorldLight *light = &render->lights.items[index];
    PacketSet facing = face_light(integrator, wave, packets, index);
    if (facing)
        trace_shadows(render->job, render->world, integrator->shadow_rays, facing,
                      integrator->passed);
    FOR_EACH_BIT (packet, facing) {
        Rgb share = vec_scale(integrator->passed[packet], integrator->falloffs[packet]);
        Mask lit = positive(vec_greatest(integrator->passed[packet]));
        if (!any(lit))
            continue;
        Reflectance value =
            bsdf_evaluate(&wave->surfaces[packet].bsdf, vec_negate(wave->rays[packet].direction),
                          integrator->shadow_rays[packet].direction);
        Rgb reflected = vec_mad(value.specular, rgb_splat(light->specular),
                                vec_mul(value.diffuse, rgb_splat(light->diffuse)));
        Rgb *sum = &wave->light[packet].rgb;
        *sum = vec_pick(lit, vec_mad(share, reflected, *sum), *sum);
    }
}

void add_direct_light(Integrator *integrator, Wavefront *wave, PacketSet packets) {
    const Render *render = integrator->render;
    for (size_t i = 0; packets && i < render->lights.count && job_continues(render->job); i++)
        add_light(integrator, wave, packets, i);
}
