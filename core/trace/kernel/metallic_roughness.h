/* glTF's reflection model: a clear coat over sheen, over a GGX lobe, over a matte or transmitting
 * base. Each layer gets what the albedo of those above leaves, and a metal gets back the light that
 * scatters more than once (Kulla and Conty 2017). So it is reciprocal, and white loses no light. */
#pragma once

#include "trace/kernel/microfacet.h"
#include "trace/kernel/scattering.h"

/* A packet pays only for the layers that some lane of it has. */
enum { LAYER_CLEARCOAT = 1, LAYER_SHEEN = 2, LAYER_ANISOTROPY = 4, LAYER_FILM = 8 };

/* The share of light from all around that each lobe sends to the viewer. */
typedef struct {
    Rgb diffuse, specular, transmitted;
    Rgb multiple; /* what a metal scatters more than once */
    Rgb sheen;
    Lanes clearcoat;
} LobeAlbedos;

/* A layer's numbers mean something only if `layers` has it, and then are 0 in the lanes without. */
typedef struct {
    Vec normal;
    Rgb color, specular_color;
    Rgb tint; /* of what is transmitted */
    Lanes metallic, roughness, specular, transmission;
    Lanes eta; /* the index beyond the surface over the one before it */
    Mask volume;
    uint32_t layers;

    /* These follow from the rest. */
    Ggx alpha;
    Rgb f0;
    Lanes f90, dielectric_f0, dielectric_f90;
    Lanes uncoated; /* the share of the base's light that the coat and the sheen let out */
    LobeAlbedos albedo;

    struct {
        Lanes weight, roughness;
        Vec normal;
    } clearcoat;
    struct {
        Rgb color;
        Lanes roughness;
    } sheen;
    struct {
        Lanes strength;
        Vec direction;
    } anisotropy;
    struct {
        Lanes weight, ior, thickness;
    } film;
    float least_alpha;
} PbrBsdf;

/* Works out what follows from the material and the view. Lobes are at least `least_alpha` wide. */
void pbr_prepare(PbrBsdf *bsdf, Vec wo, float least_alpha) PER_KERNEL(pbr_prepare);

Reflectance pbr_evaluate(const PbrBsdf *bsdf, Vec wo, Vec wi) PER_KERNEL(pbr_evaluate);
BsdfSample pbr_sample(const PbrBsdf *bsdf, Vec wo, Side side, Lanes choice, Point2 u)
    PER_KERNEL(pbr_sample);
Lanes pbr_pdf(const PbrBsdf *bsdf, Vec wo, Vec wi) PER_KERNEL(pbr_pdf);

/* With x along the anisotropy, if there is any. */
INLINE Frame pbr_frame(const PbrBsdf *bsdf) {
    Frame frame = frame_around(bsdf->normal);
    if (bsdf->layers & LAYER_ANISOTROPY) {
        Vec y = cross(bsdf->normal, bsdf->anisotropy.direction);
        Mask lanes = positive(bsdf->anisotropy.strength) & less(splat(1e-8f), dot(y, y));
        frame.y = vec_pick(lanes, unit(y), frame.y);
        frame.x = vec_pick(lanes, cross(frame.y, frame.z), frame.x);
    }
    return frame;
}

INLINE Ggx pbr_clearcoat_alpha(const PbrBsdf *bsdf) {
    Lanes alpha =
        max(bsdf->clearcoat.roughness * bsdf->clearcoat.roughness, splat(bsdf->least_alpha));
    return (Ggx){alpha, alpha};
}

/* All the lobes but the two glossy ones and transmission. */
INLINE Rgb pbr_matte_albedo(const PbrBsdf *bsdf) {
    return vec_add(vec_add(bsdf->albedo.diffuse, bsdf->albedo.multiple), bsdf->albedo.sheen);
}

/* The dielectric's Fresnel term, at a facet that is seen at this cosine. */
INLINE Lanes pbr_dielectric_fresnel(const PbrBsdf *bsdf, Lanes cosine) {
    Lanes rarer = rarer_cosine(cosine, bsdf->eta);
    Lanes fresnel = mix(bsdf->dielectric_f0, bsdf->dielectric_f90, schlick_weight(rarer));
    return pick(less(bsdf->eta, ONE) & ~positive(rarer), ONE, fresnel);
}
