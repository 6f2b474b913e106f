/* How a surface scatters light: one interface over Phong's model and the metallic-roughness one.
 * Directions point away from the surface, and wo is towards the viewer. */
#pragma once

#include "trace/kernel/metallic_roughness.h"
#include "trace/kernel/phong.h"

typedef struct {
    ReflectionModel model;
    union {
        PhongBsdf phong;
        PbrBsdf pbr;
    };
} Bsdf;

/* The shading normal, after any bump. */
INLINE Vec bsdf_normal(const Bsdf *bsdf) {
    return bsdf->model == REFLECTION_PHONG ? bsdf->phong.normal : bsdf->pbr.normal;
}

/* For a wi on wo's side. */
INLINE Reflectance bsdf_evaluate(const Bsdf *bsdf, Vec wo, Vec wi) {
    return bsdf->model == REFLECTION_PHONG ? phong_evaluate(&bsdf->phong, wo, wi)
                                           : pbr_evaluate(&bsdf->pbr, wo, wi);
}

/* A direction on one side of the surface. `choice` picks among the lobes there. */
INLINE BsdfSample bsdf_sample(const Bsdf *bsdf, Vec wo, Side side, Lanes choice, Point2 u) {
    return bsdf->model == REFLECTION_PHONG ? phong_sample(&bsdf->phong, wo, side)
                                           : pbr_sample(&bsdf->pbr, wo, side, choice, u);
}

/* The density with which sampling the reflected side gives wi. Phong's samples are all sharp. */
INLINE Lanes bsdf_pdf(const Bsdf *bsdf, Vec wo, Vec wi) {
    return bsdf->model == REFLECTION_PHONG ? ZERO : pbr_pdf(&bsdf->pbr, wo, wi);
}
