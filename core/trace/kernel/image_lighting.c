#include "trace/kernel/image_lighting.h"

#include "trace/kernel/environment.h"

/* A lobe is traced in full up to the first roughness, and not at all from the second. */
static const float SHARP_ROUGHNESS = 0.1f, BLURRED_ROUGHNESS = 0.3f;

/* Each reflection inside glass counts as this much rougher, which soon ends a trapped ray. */
static const float INNER_BLUR = 0.1f;

/* It is traced from this share of what its pixel shows, and in full from twice that. */
static const float LEAST_IMPORTANCE = 0.16f;

/* Occluders are taken to be this much like the surface itself, and otherwise a middle grey. */
static const float OCCLUDER_LIKENESS = 0.65f, GREY_ALBEDO = 0.5f;

/* However closed in a surface is, its occluders count as at least this open. */
static const float LEAST_OPENNESS = 0.18f;

typedef struct {
    Vec normal;
    Lanes roughness;
    Rgb albedo;
    Lanes traced; /* the share of it that is left to a ray */
} GlossyLobe;

/* The mean irradiance over all normals, with the sun's. */
INLINE Rgb mean_light(const Render *render) {
    const Lighting *lighting = &render->view->lighting;
    const Environment *environment = render->world->environment;
    Color sum =
        color_add(environment->irradiance[PART_DIM][0], environment->irradiance[PART_BRIGHT][0]);
    sum = color_add(sum, color_scale(environment->sun_color, 0.25f));
    return rgb_splat(color_add(
        lighting->ambient, color_scale(sum, lighting->by_environment ? lighting->strength : 0)));
}

INLINE Lanes bounced_channel(Lanes own_albedo, Lanes openness) {
    Lanes albedo = mix(splat(GREY_ALBEDO), min(own_albedo, ONE), splat(OCCLUDER_LIKENESS));
    return albedo * openness / nmad(albedo, 1 - openness, ONE);
}

/* The light from the directions that are blocked. What blocks them is about as open as the surface
 * itself, and is lit by its own occluders in turn, which sums as a geometric series (Jimenez and
 * others 2016). */
INLINE Rgb bounced_light(const Render *render, const PbrBsdf *bsdf, Lanes openness) {
    Rgb own =
        vec_add(vec_add(pbr_matte_albedo(bsdf), bsdf->albedo.specular), bsdf->albedo.transmitted);
    openness = mix(splat(LEAST_OPENNESS), ONE, openness);
    return vec_mul(mean_light(render),
                   (Rgb){bounced_channel(own.x, openness), bounced_channel(own.y, openness),
                         bounced_channel(own.z, openness)});
}

/* A rough lobe leans from the mirror's direction towards the normal (Lagarde and de Rousiers 2014).
 */
INLINE Rgb mirrored_light(const Render *render, Vec wo, Vec normal, Lanes roughness, Mask lanes) {
    Lanes alpha = roughness * roughness, smoothness = 1 - alpha;
    Vec way = vec_mix(normal, reflect(wo, normal), smoothness * (square_root(smoothness) + alpha));
    return environment_prefiltered(render, way, roughness, lanes);
}

/* A stretched lobe is a row of round ones, at even quantiles of its slopes. */
static Rgb stretched_light(const Render *render, const PbrBsdf *bsdf, Vec wo, Lanes roughness,
                           Mask lanes) {
    static const float slopes[] = {-1.13f, -0.5f, -0.15f, 0.15f, 0.5f, 1.13f};
    Lanes stretch =
        square_root(max(nmad(bsdf->alpha.y, bsdf->alpha.y, bsdf->alpha.x * bsdf->alpha.x), ZERO));
    roughness = max(roughness, square_root(stretch * 0.22f));
    Vec along = pbr_frame(bsdf).x;
    Rgb sum = vec_of(ZERO);
    Lanes total = ZERO;
    for (size_t i = 0; i < COUNT_OF(slopes); i++) {
        Vec normal = unit(vec_along(bsdf->normal, along, stretch * slopes[i]));
        Lanes weight = max(dot(reflect(wo, normal), bsdf->normal) + 0.2f, splat(1e-3f));
        sum = vec_along(sum, mirrored_light(render, wo, normal, roughness, lanes), weight);
        total += weight;
    }
    return vec_scale(sum, 1 / total);
}

INLINE Lanes traced_share(const GlossyLobe *lobe, const PbrBsdf *bsdf, Lanes path_weight) {
    Lanes own = vec_greatest(lobe->albedo);
    Lanes rest = vec_greatest(pbr_matte_albedo(bsdf)) + vec_greatest(bsdf->albedo.transmitted);
    Lanes importance = path_weight * own / (own + rest + 0.1f);
    Lanes sharpness =
        (BLURRED_ROUGHNESS - lobe->roughness) * (1 / (BLURRED_ROUGHNESS - SHARP_ROUGHNESS));
    return smooth_step(sharpness) * smooth_step(importance * (1 / LEAST_IMPORTANCE) - 1);
}

/* Of the base's lobe and the coat's, the one with more to trace becomes the mirror. */
INLINE void choose_mirror(Wavefront *wave, size_t packet, Vec wo, GlossyLobe *lobes, size_t count) {
    const Surface *surface = &wave->surfaces[packet];
    Lanes path_weight = vec_greatest(wave->paths[packet].weight);
    GlossyLobe mirror = lobes[0];
    mirror.traced = lobes[0].traced = traced_share(&lobes[0], &surface->bsdf.pbr, path_weight);
    if (count > 1) {
        Lanes traced = traced_share(&lobes[1], &surface->bsdf.pbr, path_weight);
        Mask coat = less(mirror.traced * vec_greatest(mirror.albedo), traced * lobes[1].albedo.x);
        mirror = (GlossyLobe){vec_pick(coat, lobes[1].normal, mirror.normal),
                              pick(coat, lobes[1].roughness, mirror.roughness),
                              vec_pick(coat, lobes[1].albedo, mirror.albedo),
                              pick(coat, traced, mirror.traced)};
        lobes[0].traced = pick(coat, ZERO, lobes[0].traced);
        lobes[1].traced = pick(coat, traced, ZERO);
    }
    Bounce *bounce = &wave->mirrors[packet];
    bounce->lanes = surface->hit & positive(mirror.traced);
    if (any(bounce->lanes)) {
        bounce->direction = kept_above(reflect(wo, mirror.normal), surface->si.geometric_normal);
        bounce->share = vec_scale(mirror.albedo, mirror.traced);
        wave->mirror_roughness[packet] =
            mirror.roughness + pick(less(surface->bsdf.pbr.eta, ONE), splat(INNER_BLUR), ZERO);
    }
}

/* What a lobe would mirror if nothing were in the way. */
INLINE Rgb open_light(const Render *render, const PbrBsdf *bsdf, Vec wo, const GlossyLobe *lobe,
                      Mask stretched, Mask lanes) {
    Rgb ambient = rgb_splat(render->view->lighting.ambient), light = vec_of(ZERO);
    if (!render->view->lighting.by_environment)
        return ambient;
    if (any(lanes & ~stretched))
        light = mirrored_light(render, wo, lobe->normal, lobe->roughness, lanes & ~stretched);
    if (any(lanes & stretched))
        light =
            vec_pick(stretched,
                     stretched_light(render, bsdf, wo, lobe->roughness, lanes & stretched), light);
    return vec_add(light, ambient);
}

static Rgb glossy_light(const Render *render, Wavefront *wave, size_t packet, Lanes visible,
                        Rgb bounced) {
    const Surface *surface = &wave->surfaces[packet];
    const PbrBsdf *bsdf = &surface->bsdf.pbr;
    Vec wo = vec_negate(wave->rays[packet].direction);
    Lanes blur = wave->physical[packet].roughness;
    Mask stretched =
        bsdf->layers & LAYER_ANISOTROPY ? positive(bsdf->anisotropy.strength) : NO_LANES;
    GlossyLobe lobes[2] = {{bsdf->normal, max(bsdf->roughness, blur), bsdf->albedo.specular, ZERO}};
    size_t count = bsdf->layers & LAYER_CLEARCOAT ? 2 : 1;
    if (count > 1)
        lobes[1] = (GlossyLobe){bsdf->clearcoat.normal, max(bsdf->clearcoat.roughness, blur),
                                vec_of(bsdf->albedo.clearcoat), ZERO};
    Lanes narrowest = lobes[0].roughness;
    lobes[0].roughness = pick(stretched, max(narrowest, square_root(bsdf->alpha.x)), narrowest);
    choose_mirror(wave, packet, wo, lobes, count);
    lobes[0].roughness = narrowest;
    Rgb sum = vec_of(ZERO);
    for (size_t i = 0; i < count; i++) {
        Rgb share = vec_scale(lobes[i].albedo, 1 - lobes[i].traced);
        Mask lanes = surface->hit & positive(vec_greatest(share));
        Rgb open = open_light(render, bsdf, wo, &lobes[i], i ? NO_LANES : stretched, lanes);
        sum = vec_pick(lanes, vec_mad(share, vec_mix(bounced, open, visible), sum), sum);
    }
    return sum;
}

/* An occlusion texture counts where it is darker than the rays found, so that nothing is shaded
 * twice. */
Rgb image_lighting(const Render *render, Wavefront *wave, size_t packet) {
    const Surface *surface = &wave->surfaces[packet];
    const PbrBsdf *bsdf = &surface->bsdf.pbr;
    Visibilities seen = wave->visibilities[packet];
    Lanes crevice = min(surface->occlusion / max(seen.of[VISIBLE_DIM], splat(1e-3f)), ONE);
    Lanes dim = seen.of[VISIBLE_DIM] * crevice, bright = seen.of[VISIBLE_BRIGHT] * crevice;
    Rgb bounced = bounced_light(render, bsdf, dim);
    Rgb matte = vec_mix(bounced, rgb_splat(render->view->lighting.ambient), dim);
    if (render->view->lighting.by_environment) {
        Irradiance parts = environment_irradiance(render, bsdf->normal);
        matte = vec_along(vec_along(matte, parts.dim, dim), parts.bright, bright);
    }
    Lanes glossy = mix(seen.of[VISIBLE_GLOSSY] * crevice,
                       mix(dim, bright, splat(render->occlusion.bright_share)), bsdf->alpha.y);
    return vec_mad(pbr_matte_albedo(bsdf), matte,
                   glossy_light(render, wave, packet, glossy, bounced));
}
