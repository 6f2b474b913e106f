/* The environment's light, for directions in the world. */
#pragma once

#include "trace/kernel/mipmap.h"
#include "trace/render.h"

INLINE MipmapPoint environment_point(const Render *render, Vec direction, Mask lanes) {
    Vec d = times_rows(render->to_environment, direction);
    return (MipmapPoint){.u = 0.5f + turns(d.z, d.x),
                         .v = 0.5f + 2 * turns(d.y, square_root(mad(d.x, d.x, d.z * d.z))),
                         .lanes = lanes,
                         .repeat_u = ALL_LANES};
}

/* As its image shows it. */
INLINE Rgb environment_seen(const Render *render, Vec direction, Mask lanes) {
    MipmapPoint point = environment_point(render, direction, lanes);
    return vec_scale(mipmap_read(&render->world->panorama, &point).rgb,
                     splat(render->view->lighting.strength));
}

/* As a lobe of this roughness mirrors it, without its sun. */
INLINE Rgb environment_prefiltered(const Render *render, Vec direction, Lanes roughness,
                                   Mask lanes) {
    MipmapPoint point = environment_point(render, direction, lanes);
    Lanes level = saturate(roughness) * (ENVIRONMENT_LEVELS - 1);
    return vec_scale(mipmap_read_between(&render->world->prefiltered, &point, level, 1).rgb,
                     splat(render->view->lighting.strength));
}

/* How bright each part of it makes a white matte surface. */
typedef struct {
    Rgb dim, bright;
} Irradiance;

INLINE Irradiance environment_irradiance(const Render *render, Vec normal) {
    Vec n = times_rows(render->to_environment, normal);
    const Lanes basis[] = {ONE,
                           n.x,
                           n.y,
                           n.z,
                           n.x * n.y,
                           n.y * n.z,
                           n.z * n.x,
                           nmad(n.y, n.y, n.x * n.x),
                           mad(n.z * 3, n.z, -ONE)};
    Rgb sums[ENVIRONMENT_PARTS];
#pragma GCC unroll 2
    for (int part = 0; part < ENVIRONMENT_PARTS; part++) {
        const Color *terms = render->world->environment->irradiance[part];
        Rgb sum = rgb_splat(terms[0]);
#pragma GCC unroll 8
        for (int i = 1; i < IRRADIANCE_TERMS; i++)
            sum = vec_along(sum, rgb_splat(terms[i]), basis[i]);
        sums[part] = vec_scale(vec_max(sum, vec_of(ZERO)), splat(render->view->lighting.strength));
    }
    return (Irradiance){sums[PART_DIM], sums[PART_BRIGHT]};
}
