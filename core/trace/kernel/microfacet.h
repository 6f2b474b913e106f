/* The lobes and Fresnel terms of the metallic-roughness model. Directions point away from the
 * surface, in a frame whose z is the normal; h lies halfway between wo and wi. */
#pragma once

#include "trace/kernel/sampling.h"

/* Smoother lobes and flatter views than these count as these. */
#define MIN_ALPHA 1e-3f
#define MIN_COSINE 1e-3f

/* The Trowbridge-Reitz distribution, by its width along x and y. */
typedef struct {
    Lanes x, y;
} Ggx;

INLINE Vec reflect(Vec w, Vec normal) {
    return vec_sub(vec_scale(normal, 2 * dot(w, normal)), w);
}

INLINE Lanes ggx_distribution(Ggx alpha, Vec h) {
    Vec stretched = {h.x * alpha.y, h.y * alpha.x, h.z * alpha.x * alpha.y};
    Lanes root = alpha.x * alpha.y / dot(stretched, stretched);
    return root * root * alpha.x * alpha.y * (float)M_1_PI;
}

/* cos(theta) (1 + 2 Lambda) */
INLINE Lanes ggx_masking(Ggx alpha, Vec w) {
    return length((Vec){alpha.x * w.x, alpha.y * w.y, w.z});
}

/* Smith's height-correlated G, over 4 cos cos (Heitz 2014). */
INLINE Lanes ggx_visibility(Ggx alpha, Vec wo, Vec wi) {
    return 0.5f / (wi.z * ggx_masking(alpha, wo) + wo.z * ggx_masking(alpha, wi));
}

/* A normal that wo sees, by Dupuy and Benyoub's spherical caps (2023). */
INLINE Vec ggx_sample_visible(Ggx alpha, Vec wo, Point2 u) {
    Vec view = unit((Vec){alpha.x * wo.x, alpha.y * wo.y, wo.z});
    Vec h = vec_add(on_sphere(u.x, nmad(u.y, 1 + view.z, ONE)), view);
    return unit((Vec){alpha.x * h.x, alpha.y * h.y, max(h.z, splat(1e-6f))});
}

/* The density of wo mirrored about such a normal. */
INLINE Lanes ggx_reflection_pdf(Ggx alpha, Vec wo, Vec h) {
    return ggx_distribution(alpha, h) / (2 * (wo.z + ggx_masking(alpha, wo)));
}

/* Estevez and Kulla's distribution of fibres (2017), under Neubelt and Pettineo's visibility
 * (2013), as KHR_materials_sheen allows. */
INLINE Lanes sheen_lobe(Lanes roughness, Lanes cos_o, Lanes cos_i, Lanes cos_h) {
    Lanes exponent = 1 / max(roughness * roughness, splat(0.01f));
    Lanes fibres = (2 + exponent) * power(saturate(nmad(cos_h, cos_h, ONE)), exponent / 2);
    return fibres / ((float)(8 * M_PI) * (cos_o + cos_i - cos_o * cos_i));
}

/* Schlick's term is F0 + (F90 - F0) times this. */
INLINE Lanes schlick_weight(Lanes cosine) {
    Lanes slant = 1 - saturate(cosine), square = slant * slant;
    return square * square * slant;
}

/* F0, where eta is the index beyond the surface over the one before it. */
INLINE Lanes normal_reflectance(Lanes eta) {
    Lanes root = (eta - 1) / (eta + 1);
    return root * root;
}

/* The square of the refracted ray's cosine, by Snell's law. Negative if light is trapped. */
INLINE Lanes refracted_square(Lanes cosine, Lanes eta) {
    return 1 - nmad(cosine, cosine, ONE) / (eta * eta);
}

/* Schlick's term holds for the angle in the rarer medium. */
INLINE Lanes rarer_cosine(Lanes cosine, Lanes eta) {
    Mask denser = less(eta, ONE);
    return any(denser) ? pick(denser, square_root(max(refracted_square(cosine, eta), ZERO)), cosine)
                       : cosine;
}

/* Not of any use where light is trapped. */
INLINE Vec refract(Vec w, Vec normal, Lanes eta) {
    Lanes cosine = dot(w, normal), inside = square_root(max(refracted_square(cosine, eta), ZERO));
    return vec_along(vec_scale(w, -1 / eta), normal, cosine / eta - inside);
}
