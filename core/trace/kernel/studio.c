/* Whitted's recursion again. Lights get shadow rays, and the environment's light comes prefiltered.
 * Only what that can't give is traced: sharp reflections that matter, and transmission. */
#include "trace/kernel/studio.h"

#include "trace/kernel/environment.h"
#include "trace/kernel/image_lighting.h"
#include "trace/kernel/lights.h"
#include "trace/kernel/occlusion.h"

/* A point's highlight on a smoother surface would fall between the samples. */
static const float LEAST_ALPHA = 0.02f;

/* Glass that is rougher scatters its rays. */
static const float FROSTED_ROUGHNESS = 0.142f;

/* What mirrors and glass show. */
INLINE Rgb scenery(const Render *render, const Wavefront *wave, size_t packet, Mask lanes) {
    const View *view = render->view;
    Vec direction = wave->rays[packet].direction;
    if (!view->lighting.by_environment && !view->shows_environment &&
        render->world->scene->has_background)
        return rgb_splat(view->background);
    return wave->unbent ? environment_seen(render, direction, lanes)
                        : environment_prefiltered(render, direction,
                                                  wave->physical[packet].roughness, lanes);
}

/* What rays see that hit nothing. The backdrop stands only behind the subject, so a ray that glass
 * has turned aside sees the studio, and that gives the glass its outline. */
INLINE Rgba beyond(const Render *render, const Wavefront *wave, size_t packet) {
    const Ray *ray = &wave->rays[packet];
    Mask missed = positive(ray->t_max) & ~wave->surfaces[packet].hit;
    if (!any(missed))
        return (Rgba){vec_of(ZERO), ONE};
    Lanes straight = dot(ray->direction, wave->physical[packet].gaze);
    Lanes open = !wave->uncovered ? ZERO
                 : wave->unbent   ? ONE
                                  : smooth_step(mad(straight, splat(2.5f), splat(-1.4f)));
    Mask scenic = missed & less(open, ONE);
    Rgb rgb = any(scenic)
                  ? vec_pick(scenic, vec_scale(scenery(render, wave, packet, scenic), 1 - open),
                             vec_of(ZERO))
                  : vec_of(ZERO);
    Lanes lit = render->view->floor.used && (wave->uncovered || wave->unbent)
                    ? 1 - floor_shadow(render, ray, missed)
                    : ONE;
    return (Rgba){vec_scale(rgb, lit), pick(missed, nmad(open, lit, ONE), ONE)};
}

INLINE void light_surface(Integrator *integrator, Wavefront *wave, size_t packet) {
    const World *world = integrator->render->world;
    Surface *surface = &wave->surfaces[packet];
    const MediumStack *media = &wave->physical[packet].media;
    PbrBsdf *bsdf = &surface->bsdf.pbr;
    medium_set_eta(world, media, surface);
    pbr_prepare(bsdf, vec_negate(wave->rays[packet].direction), LEAST_ALPHA);
    wave->transmittances[packet] =
        medium_transmittance(world, media, integrator->hits[packet].distance, surface->hit);
    wave->frosted[packet] = surface->hit & positive(bsdf->transmission) &
                            less(splat(FROSTED_ROUGHNESS), bsdf->roughness);
    Rgb own = vec_add(surface->emission, image_lighting(integrator->render, wave, packet));
    wave->light[packet].rgb = vec_pick(surface->hit, own, wave->light[packet].rgb);
}

INLINE Bounce transmitted_bounce(const Wavefront *wave, size_t packet, PhysicalPath *path) {
    const Surface *surface = &wave->surfaces[packet];
    Point2 u = any(wave->frosted[packet]) ? sample_2d(wave->paths[packet].key, wave->depth_left)
                                          : (Point2){0};
    BsdfSample sample = bsdf_sample(&surface->bsdf, vec_negate(wave->rays[packet].direction),
                                    SIDE_TRANSMISSION, ZERO, u);
    path->media = medium_beyond(&path->media, surface);
    path->roughness = max(path->roughness, surface->bsdf.pbr.roughness * 0.6f);
    Vec normal = surface->si.geometric_normal;
    return (Bounce){surface->hit & sample.lanes, kept_above(sample.direction, vec_negate(normal)),
                    sample.weight};
}

static void follow(Integrator *integrator, Wavefront *wave, PacketSet packets, Branch branch) {
    if (!packets || !wavefront_open_next(integrator, wave))
        return;
    FOR_EACH_BIT (packet, packets) {
        PhysicalPath path = wave->physical[packet];
        Bounce bounce = branch == BRANCH_UNBENT      ? unbent_bounce(wave, packet)
                        : branch == BRANCH_REFLECTED ? wave->mirrors[packet]
                                                     : transmitted_bounce(wave, packet, &path);
        if (branch == BRANCH_REFLECTED)
            path.roughness = wave->mirror_roughness[packet];
        if (branch != BRANCH_UNBENT)
            bounce.share = vec_scale(bounce.share, wave->surfaces[packet].opacity);
        bounce.share = vec_mul(bounce.share, wave->transmittances[packet]);
        wavefront_spawn(wave, packet, branch, &bounce, &path);
    }
    wavefront_follow(integrator, wave, packets, branch, branch != BRANCH_REFLECTED, studio_shade);
}

void studio_shade(Integrator *integrator, Wavefront *wave) {
    PacketSet hit = wavefront_intersect(integrator, wave), branches[BRANCHES] = {0};
    FOR_EACH_BIT (packet, wavefront_packets(wave)) {
        wave->light[packet] = beyond(integrator->render, wave, packet);
        wave->frosted[packet] = wave->visibilities[packet].sunken = NO_LANES;
    }
    occlusion_look_up(integrator, wave, hit);
    FOR_EACH_BIT (packet, hit)
        light_surface(integrator, wave, packet);
    add_direct_light(integrator, wave, hit);
    FOR_EACH_BIT (packet, hit) {
        const Surface *surface = &wave->surfaces[packet];
        Rgb *light = &wave->light[packet].rgb;
        *light = vec_pick(
            surface->hit,
            vec_mul(vec_scale(*light, surface->opacity), wave->transmittances[packet]), *light);
        Mask transmits = surface->hit & positive(surface->bsdf.pbr.transmission);
        branches[BRANCH_TRANSMITTED] |= (PacketSet)any(transmits) << packet;
        branches[BRANCH_REFLECTED] |= (PacketSet)any(wave->mirrors[packet].lanes) << packet;
        branches[BRANCH_UNBENT] |= (PacketSet)any(unbent_bounce(wave, packet).lanes) << packet;
    }
    for (Branch branch = 0; branch < BRANCHES; branch++)
        follow(integrator, wave, branches[branch], branch);
}
