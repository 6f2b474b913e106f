#include "trace/kernel/metallic_roughness.h"

#include "trace/kernel/albedo.h"
#include "trace/kernel/thin_film.h"

static const float CLEARCOAT_F0 = 0.04f;

/* The roughness of the round lobe that loses as much light to masking. */
INLINE Lanes mean_roughness(const PbrBsdf *bsdf) {
    if (!(bsdf->layers & LAYER_ANISOTROPY))
        return bsdf->roughness;
    Lanes square = mad(bsdf->alpha.x, bsdf->alpha.x, bsdf->alpha.y * bsdf->alpha.y) / 2;
    return pick(positive(bsdf->anisotropy.strength), square_root(square_root(square)),
                bsdf->roughness);
}

static __attribute__((noinline)) Rgb with_film(const PbrBsdf *bsdf, Rgb plain, Lanes cosine,
                                               Lanes scale) {
    Rgb film = film_fresnel(bsdf->f0, bsdf->film.ior, bsdf->film.thickness, cosine);
    return vec_pick(positive(bsdf->film.weight),
                    vec_mix(plain, vec_scale(film, scale), bsdf->film.weight), plain);
}

/* The GGX lobe's part in light from one direction. */
typedef struct {
    Rgb specular;
    Lanes lost;   /* to masking, by a white lobe */
    Lanes passed; /* to a dielectric's base */
} Boundary;

INLINE Boundary boundary_at(const PbrBsdf *bsdf, Lanes cosine) {
    Point2 lobe = ggx_albedo(mean_roughness(bsdf), cosine);
    Boundary at = {vec_along(vec_of(bsdf->f90 * lobe.y), bsdf->f0, lobe.x),
                   max(1 - lobe.x - lobe.y, ZERO),
                   1 - mad(bsdf->dielectric_f0, lobe.x, bsdf->dielectric_f90 * lobe.y)};
    if (bsdf->layers & LAYER_FILM) {
        /* From a flat view, the facets that show are seen more squarely than the surface. */
        Lanes facet = max(cosine, 1 - power(lobe.y / (lobe.x + lobe.y), splat(0.2f)));
        at.specular = with_film(bsdf, at.specular, facet, lobe.x + lobe.y);
        at.passed = pick(positive(bsdf->film.weight) & less(bsdf->metallic, splat(0.5f)),
                         min(at.passed, 1 - vec_greatest(at.specular)), at.passed);
    }
    Mask inside = less(bsdf->eta, ONE);
    if (any(inside)) {
        Lanes fresnel = pbr_dielectric_fresnel(bsdf, cosine);
        at.specular = vec_pick(inside, vec_of(fresnel), at.specular);
        at.passed = pick(inside, 1 - fresnel, at.passed);
    }
    return at;
}

/* The coat's and the sheen's part in light from one direction. */
typedef struct {
    Lanes clearcoat, sheen; /* their albedos */
    Lanes sheen_scale;
    Lanes passed;
} Coating;

INLINE Coating coating_at(const PbrBsdf *bsdf, Vec w) {
    Coating at = {ZERO, ZERO, ONE, ONE};
    if (bsdf->layers & LAYER_CLEARCOAT) {
        Point2 lobe = ggx_albedo(bsdf->clearcoat.roughness, dot(w, bsdf->clearcoat.normal));
        at.clearcoat = bsdf->clearcoat.weight * mad(lobe.x, splat(CLEARCOAT_F0), lobe.y);
        at.passed = 1 - at.clearcoat;
    }
    if (bsdf->layers & LAYER_SHEEN) {
        Point2 lobe = sheen_albedo(bsdf->sheen.roughness, dot(w, bsdf->normal));
        at.sheen = lobe.x;
        at.sheen_scale = lobe.y;
        at.passed *= saturate(nmad(vec_greatest(bsdf->sheen.color), lobe.x, ONE));
    }
    return at;
}

/* What is left of a metal's colour after the second bounce and all later ones. */
INLINE Lanes multiple_fresnel(Lanes color, Lanes mean_albedo) {
    Lanes mean = mix(min(color, ONE), ONE, splat(1 / 21.f));
    return mean * mean * mean_albedo / nmad(mean, 1 - mean_albedo, ONE);
}

INLINE Rgb multiple_scattering(const PbrBsdf *bsdf, Lanes lost) {
    if (!any(positive(bsdf->metallic)))
        return vec_of(ZERO);
    Point2 mean = ggx_mean_albedo(mean_roughness(bsdf));
    Rgb color = {multiple_fresnel(bsdf->color.x, mean.x + mean.y),
                 multiple_fresnel(bsdf->color.y, mean.x + mean.y),
                 multiple_fresnel(bsdf->color.z, mean.x + mean.y)};
    return vec_scale(color, bsdf->metallic * lost);
}

/* A bumped or smoothed normal may face away from the viewer, and is then tilted back. */
INLINE Vec facing(Vec normal, Vec wo) {
    Lanes shortfall = 0.02f - dot(normal, wo);
    return any(positive(shortfall))
               ? vec_pick(positive(shortfall), unit(vec_along(normal, wo, shortfall)), normal)
               : normal;
}

INLINE void set_fresnel(PbrBsdf *bsdf) {
    Lanes reflectance = normal_reflectance(bsdf->eta);
    Rgb f0 = vec_scale(vec_min(vec_scale(bsdf->specular_color, reflectance), vec_of(ONE)),
                       bsdf->specular);
    bsdf->dielectric_f0 = vec_greatest(f0);
    bsdf->dielectric_f90 = bsdf->specular * saturate(reflectance * 200); /* equal indices: none */
    bsdf->f0 = vec_mix(f0, bsdf->color, bsdf->metallic);
    bsdf->f90 = mix(bsdf->dielectric_f90, ONE, bsdf->metallic);
}

void pbr_prepare(PbrBsdf *bsdf, Vec wo, float least_alpha) {
    bsdf->normal = facing(bsdf->normal, wo);
    if (bsdf->layers & LAYER_CLEARCOAT)
        bsdf->clearcoat.normal = facing(bsdf->clearcoat.normal, wo);
    bsdf->least_alpha = least_alpha;
    bsdf->alpha.x = bsdf->alpha.y = max(bsdf->roughness * bsdf->roughness, splat(least_alpha));
    if (bsdf->layers & LAYER_ANISOTROPY)
        bsdf->alpha.x =
            mix(bsdf->alpha.y, ONE, bsdf->anisotropy.strength * bsdf->anisotropy.strength);
    set_fresnel(bsdf);
    Boundary boundary = boundary_at(bsdf, dot(wo, bsdf->normal));
    Coating coating = coating_at(bsdf, wo);
    Lanes base = (1 - bsdf->metallic) * boundary.passed * coating.passed;
    bsdf->uncoated = coating.passed;
    bsdf->albedo = (LobeAlbedos){
        .diffuse = vec_scale(bsdf->color, base * (1 - bsdf->transmission)),
        .specular = vec_scale(boundary.specular, coating.passed),
        .transmitted = vec_scale(bsdf->tint, base * bsdf->transmission),
        .multiple = multiple_scattering(bsdf, boundary.lost * coating.passed),
        .sheen = bsdf->layers & LAYER_SHEEN
                     ? vec_scale(bsdf->sheen.color, coating.sheen * (1 - coating.clearcoat))
                     : vec_of(ZERO),
        .clearcoat = coating.clearcoat};
}

/* pi D V */
INLINE Lanes ggx_lobe(Ggx alpha, const Frame *frame, Vec wo, Vec wi, Vec h) {
    Vec in = to_frame(frame, wi);
    Lanes lobe = ggx_distribution(alpha, to_frame(frame, h)) * (float)M_PI *
                 ggx_visibility(alpha, to_frame(frame, wo), in);
    return pick(positive(in.z), lobe, ZERO);
}

INLINE Rgb base_fresnel(const PbrBsdf *bsdf, Lanes cosine) {
    Rgb fresnel = vec_mix(bsdf->f0, vec_of(bsdf->f90), schlick_weight(cosine));
    if (bsdf->layers & LAYER_FILM)
        fresnel = with_film(bsdf, fresnel, cosine, ONE);
    Mask inside = less(bsdf->eta, ONE);
    return any(inside) ? vec_pick(inside, vec_of(pbr_dielectric_fresnel(bsdf, cosine)), fresnel)
                       : fresnel;
}

/* A layer passes the lesser of what it would on the way in and on the way out. */
static Reflectance coated(const PbrBsdf *bsdf, Reflectance base, Vec wo, Vec wi, Vec h) {
    Coating in = coating_at(bsdf, wi);
    Lanes passed = min(in.passed / max(bsdf->uncoated, splat(1e-6f)), ONE);
    Reflectance result = {vec_scale(base.diffuse, passed), vec_scale(base.specular, passed)};
    Lanes cos_o = dot(wo, bsdf->normal), cos_i = max(dot(wi, bsdf->normal), ZERO);
    if (bsdf->layers & LAYER_SHEEN) {
        Lanes scale = min(in.sheen_scale, sheen_albedo(bsdf->sheen.roughness, cos_o).y) *
                      (1 - max(in.clearcoat, bsdf->albedo.clearcoat));
        Lanes lobe = sheen_lobe(bsdf->sheen.roughness, cos_o, cos_i, dot(h, bsdf->normal));
        result.diffuse =
            vec_along(result.diffuse, bsdf->sheen.color, lobe * scale * cos_i * (float)M_PI);
    }
    if (bsdf->layers & LAYER_CLEARCOAT) {
        Frame frame = frame_around(bsdf->clearcoat.normal);
        Lanes fresnel = mix(splat(CLEARCOAT_F0), ONE, schlick_weight(dot(wo, h)));
        Lanes lobe = ggx_lobe(pbr_clearcoat_alpha(bsdf), &frame, wo, wi, h) * dot(wi, frame.z);
        lobe =
            pick(positive(bsdf->clearcoat.weight), lobe * fresnel * bsdf->clearcoat.weight, ZERO);
        result.specular = vec_add(result.specular, vec_of(lobe));
    }
    return result;
}

Reflectance pbr_evaluate(const PbrBsdf *bsdf, Vec wo, Vec wi) {
    Frame frame = pbr_frame(bsdf);
    Vec h = unit(vec_add(wo, wi));
    Lanes cosine = max(dot(wi, bsdf->normal), ZERO);
    Boundary in = boundary_at(bsdf, cosine);
    Point2 mean = ggx_mean_albedo(mean_roughness(bsdf));
    Lanes mean_passed = 1 - mad(bsdf->dielectric_f0, mean.x, bsdf->dielectric_f90 * mean.y);
    Lanes diffuse = in.passed / max(mean_passed, splat(1e-3f)) * cosine;
    Lanes multiple = in.lost / max(1 - mean.x - mean.y, splat(1e-3f)) * cosine;
    Lanes single = ggx_lobe(bsdf->alpha, &frame, wo, wi, h) * cosine * bsdf->uncoated;
    Reflectance base = {vec_scale(bsdf->albedo.diffuse, diffuse),
                        vec_along(vec_scale(bsdf->albedo.multiple, multiple),
                                  base_fresnel(bsdf, dot(wo, h)), single)};
    return bsdf->layers & (LAYER_CLEARCOAT | LAYER_SHEEN) ? coated(bsdf, base, wo, wi, h) : base;
}
