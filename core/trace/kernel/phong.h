/* The course's reflection model. */
#pragma once

#include "trace/kernel/microfacet.h"
#include "trace/kernel/scattering.h"

/* Colours and Ns are after their maps. */
typedef struct {
    Vec normal;
    Rgb ka, kd, ks;
    Rgb tf; /* white on the way out */
    Lanes ns;
    Lanes eta; /* the index beyond the surface over the one before it */
    Mask highlight, reflects, refracts;
} PhongBsdf;

/* Kd (N.L) and Ks (N.H)^Ns. The latter is ((N.H)^2)^(Ns/2), so that H needn't be made a unit. As
 * x^n is at most e^(n (x - 1)), most packets can tell without a power that it is below e^-24. */
INLINE Reflectance phong_evaluate(const PhongBsdf *bsdf, Vec wo, Vec wi) {
    Reflectance result = {vec_scale(bsdf->kd, dot(bsdf->normal, wi)), vec_of(ZERO)};
    Vec halfway = vec_add(wi, wo);
    Lanes along = max(dot(bsdf->normal, halfway), ZERO), whole = dot(halfway, halfway);
    Lanes exponent = bsdf->ns * 0.5f;
    Mask shines = bsdf->highlight & at_most(exponent * nmad(along, along, whole), 24 * whole);
    if (any(shines)) {
        Lanes lobe = power(min(along * along / whole, ONE), exponent);
        result.specular = vec_scale(bsdf->ks, zero_unless(shines, lobe));
    }
    return result;
}

/* With R as Schlick's term of Ks, the mirrored ray weighs Ks R, or 1 where light is trapped. The
 * refracted one weighs (1 - Ks) (1 - R) Tf. */
INLINE BsdfSample phong_sample(const PhongBsdf *bsdf, Vec wo, Side side) {
    Rgb white = vec_of(ONE);
    Lanes cosine = dot(wo, bsdf->normal);
    Rgb fresnel = vec_mix(bsdf->ks, white, schlick_weight(cosine));
    Mask trapped = bsdf->refracts & negative(refracted_square(cosine, bsdf->eta));
    if (side == SIDE_REFLECTION)
        return (BsdfSample){bsdf->reflects | trapped, unit(reflect(wo, bsdf->normal)),
                            vec_pick(trapped, white, vec_mul(bsdf->ks, fresnel)), ZERO};
    return (BsdfSample){
        bsdf->refracts & ~trapped, unit(refract(wo, bsdf->normal, bsdf->eta)),
        vec_mul(vec_mul(vec_sub(white, bsdf->ks), vec_sub(white, fresnel)), bsdf->tf), ZERO};
}
