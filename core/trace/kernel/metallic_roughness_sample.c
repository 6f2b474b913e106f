/* Draws directions from the metallic-roughness model, each lobe as often as it is bright. */
#include "trace/kernel/metallic_roughness.h"

/* They add up to 1 with that of the matte lobes. */
typedef struct {
    Lanes specular, clearcoat;
} LobeChances;

INLINE LobeChances lobe_chances(const PbrBsdf *bsdf) {
    Lanes specular = vec_greatest(bsdf->albedo.specular), coat = bsdf->albedo.clearcoat;
    Lanes scale = 1 / max(specular + coat + vec_greatest(pbr_matte_albedo(bsdf)), splat(1e-20f));
    return (LobeChances){specular * scale, coat * scale};
}

INLINE Lanes glossy_pdf(Ggx alpha, const Frame *frame, Vec wo, Vec h) {
    return ggx_reflection_pdf(alpha, to_frame(frame, wo), to_frame(frame, h));
}

INLINE Vec glossy_normal(Ggx alpha, const Frame *frame, Vec wo, Point2 u) {
    return from_frame(frame, ggx_sample_visible(alpha, to_frame(frame, wo), u));
}

Lanes pbr_pdf(const PbrBsdf *bsdf, Vec wo, Vec wi) {
    LobeChances chances = lobe_chances(bsdf);
    Frame frame = pbr_frame(bsdf);
    Vec h = unit(vec_add(wo, wi));
    Lanes matte = max(1 - chances.specular - chances.clearcoat, ZERO);
    Lanes pdf = mad(chances.specular, glossy_pdf(bsdf->alpha, &frame, wo, h),
                    matte * max(dot(wi, frame.z), ZERO) * (float)M_1_PI);
    if (bsdf->layers & LAYER_CLEARCOAT) {
        frame = frame_around(bsdf->clearcoat.normal);
        Lanes coat = chances.clearcoat * glossy_pdf(pbr_clearcoat_alpha(bsdf), &frame, wo, h);
        pdf += pick(positive(chances.clearcoat), coat, ZERO);
    }
    return pdf;
}

static BsdfSample sample_reflection(const PbrBsdf *bsdf, Vec wo, Lanes choice, Point2 u) {
    LobeChances chances = lobe_chances(bsdf);
    Frame frame = pbr_frame(bsdf);
    Vec wi = from_frame(&frame, sample_cosine(u));
    Mask glossy = less(choice, chances.specular + chances.clearcoat);
    if (any(glossy))
        wi = vec_pick(glossy, reflect(wo, glossy_normal(bsdf->alpha, &frame, wo, u)), wi);
    Mask coat = less(choice, chances.clearcoat);
    if (any(coat)) {
        frame = frame_around(bsdf->clearcoat.normal);
        wi = vec_pick(coat, reflect(wo, glossy_normal(pbr_clearcoat_alpha(bsdf), &frame, wo, u)),
                      wi);
    }
    wi = unit(wi);
    Reflectance value = pbr_evaluate(bsdf, wo, wi);
    Lanes pdf = pbr_pdf(bsdf, wo, wi);
    return (BsdfSample){positive(dot(wi, bsdf->normal)) & positive(pdf), wi,
                        vec_scale(vec_add(value.diffuse, value.specular), (float)M_1_PI / pdf),
                        pdf};
}

/* A volume refracts at a facet. A thin wall mirrors the facet's reflection to its far side, and
 * blurs less the nearer its index is to 1. On the way out of a volume, the facet decides how much
 * passes, since near the critical angle facets differ widely. */
static BsdfSample sample_transmission(const PbrBsdf *bsdf, Vec wo, Point2 u) {
    Frame frame = pbr_frame(bsdf);
    Lanes blur = pick(bsdf->volume, ONE, saturate(2 * absolute(bsdf->eta - 1)) * 0.5f);
    Lanes alpha = bsdf->roughness * bsdf->roughness * blur;
    Mask rough = less(splat(bsdf->least_alpha), alpha);
    Vec h = frame.z;
    if (any(rough))
        h = vec_pick(rough, glossy_normal((Ggx){alpha, alpha}, &frame, wo, u), h);
    Vec wi = vec_pick(bsdf->volume, refract(wo, h, bsdf->eta),
                      kept_above(reflect(wo, h), vec_negate(frame.z)));
    Lanes passed = (1 - pbr_dielectric_fresnel(bsdf, dot(wo, h))) * (1 - bsdf->metallic) *
                   bsdf->transmission * bsdf->uncoated;
    Rgb weight =
        vec_pick(less(bsdf->eta, ONE), vec_scale(bsdf->tint, passed), bsdf->albedo.transmitted);
    return (BsdfSample){positive(vec_greatest(weight)), unit(wi), weight, ZERO};
}

BsdfSample pbr_sample(const PbrBsdf *bsdf, Vec wo, Side side, Lanes choice, Point2 u) {
    return side == SIDE_REFLECTION ? sample_reflection(bsdf, wo, choice, u)
                                   : sample_transmission(bsdf, wo, u);
}
