/* Whitted's recursion with the course's equations:
 *
 *   I = Ke + Ka ambient + sum of S (Kd (N.L) id + Ks (N.H)^Ns is) + Ir + It
 *
 * and then I is laid, by its opacity, over what lies behind. */
#include "trace/kernel/whitted.h"

#include "trace/kernel/environment.h"
#include "trace/kernel/lights.h"

/* What rays see that hit nothing. Those that hit something get an alpha of 1. */
INLINE Rgba beyond(const Render *render, const Wavefront *wave, size_t packet) {
    const View *view = render->view;
    Mask missed = ~wave->surfaces[packet].hit;
    if (wave->uncovered)
        return (Rgba){vec_of(ZERO), pick(missed, ZERO, ONE)};
    if (view->shows_environment || (view->lighting.by_environment && !wave->unbent))
        return (Rgba){environment_seen(render, wave->rays[packet].direction, missed), ONE};
    return (Rgba){rgb_splat(view->background), ONE};
}

INLINE Rgb ambient_light(const Render *render, Vec normal) {
    const Lighting *lighting = &render->view->lighting;
    Rgb ambient = lighting->flat ? vec_of(ONE) : rgb_splat(lighting->ambient);
    if (lighting->by_environment) {
        Irradiance parts = environment_irradiance(render, normal);
        ambient = vec_add(ambient, vec_add(parts.dim, parts.bright));
    }
    return ambient;
}

INLINE Bounce bounce_of(const Wavefront *wave, size_t packet, Branch branch) {
    if (branch == BRANCH_UNBENT)
        return unbent_bounce(wave, packet);
    const Surface *surface = &wave->surfaces[packet];
    BsdfSample sample = bsdf_sample(
        &surface->bsdf, vec_negate(wave->rays[packet].direction),
        branch == BRANCH_REFLECTED ? SIDE_REFLECTION : SIDE_TRANSMISSION, ZERO, (Point2){0});
    return (Bounce){sample.lanes, sample.direction, vec_scale(sample.weight, surface->opacity)};
}

static void follow(Integrator *integrator, Wavefront *wave, PacketSet packets, Branch branch) {
    if (!packets || !wavefront_open_next(integrator, wave))
        return;
    FOR_EACH_BIT (packet, packets) {
        Bounce bounce = bounce_of(wave, packet, branch);
        wavefront_spawn(wave, packet, branch, &bounce, NULL);
    }
    wavefront_follow(integrator, wave, packets, branch, branch == BRANCH_UNBENT, whitted_shade);
}

void whitted_shade(Integrator *integrator, Wavefront *wave) {
    const Render *render = integrator->render;
    PacketSet hit = wavefront_intersect(integrator, wave), branches[BRANCHES] = {0};
    FOR_EACH_BIT (packet, wavefront_packets(wave))
        wave->light[packet] = beyond(render, wave, packet);
    FOR_EACH_BIT (packet, hit) {
        const Surface *surface = &wave->surfaces[packet];
        const PhongBsdf *bsdf = &surface->bsdf.phong;
        Rgb own = vec_mad(bsdf->ka, ambient_light(render, bsdf->normal), surface->emission);
        wave->light[packet].rgb = vec_pick(surface->hit, own, wave->light[packet].rgb);
        branches[BRANCH_TRANSMITTED] |= (PacketSet)any(bsdf->refracts) << packet;
        branches[BRANCH_REFLECTED] |= (PacketSet)any(bsdf->refracts | bsdf->reflects) << packet;
        branches[BRANCH_UNBENT] |= (PacketSet)any(unbent_bounce(wave, packet).lanes) << packet;
    }
    add_direct_light(integrator, wave, hit);
    FOR_EACH_BIT (packet, branches[BRANCH_UNBENT]) {
        const Surface *surface = &wave->surfaces[packet];
        wave->light[packet].rgb =
            vec_scale(wave->light[packet].rgb, pick(surface->hit, surface->opacity, ONE));
    }
    for (Branch branch = render->view->lighting.flat ? BRANCH_UNBENT : 0; branch < BRANCHES;
         branch++)
        follow(integrator, wave, branches[branch], branch);
}
