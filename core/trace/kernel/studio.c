#include "trace/kernel/studio.h"

#include "trace/kernel/camera.h"
#include "trace/kernel/occlusion.h"

static const float FLOOR_SHADOW_ALPHA = 0.55f;
static const float FLOOR_SHADOW_FADE = 0.07f; /* towards the frame's edge, as a share of it */

/* The darkest that a surface gets, so that black keeps its form. */
static const float BLACK_LEVEL = 0.02f;

INLINE Rgb off_black(Rgb color, Lanes share) {
    return vec_add(color, vec_of(share * BLACK_LEVEL));
}

INLINE Rgb sky_towards(const Studio *studio, Vec direction) {
    Float3 up = float3(studio->up);
    return vec_mix(rgb_splat(studio->ground), rgb_splat(studio->sky),
                   mad(dot(direction, vec_splat(&up)), splat(0.5f), splat(0.5f)));
}

Rgb studio_ambient(const Render *render, Surface *surface, bool unbent) {
    const View *view = render->view;
    surface->probed &= unbent ? ALL_LANES : NO_LANES;
    Exposure exposure =
        probes_read(render, surface->si.point, surface->si.shading_normal, surface->probed, true);
    /* Some light finds its way into any corner, or round any shadow, by bouncing. */
    surface->sky = mix(splat(0.15f), ONE, exposure.sky);
    surface->key = mix(0.22f * surface->sky, ONE, exposure.key);
    if (!view->studio.lit)
        return vec_scale(rgb_splat(view->ambient), surface->sky);

    Lanes t_near = dot(surface->si.point, vec_splat(&render->cache.key_gradient));
    surface->key *= clamp(t_near + render->cache.key_at_origin, 0.7f, 1.3f);
    Lanes darkness = pick(positive(vec_greatest(vec_add(surface->ke, surface->tf))), ZERO,
                          saturate(1 - 10 * vec_greatest(surface->kd)));
    surface->ka = off_black(surface->ka, darkness);
    surface->kd = off_black(surface->kd, darkness);
    return vec_scale(sky_towards(&view->studio, surface->normal), surface->sky);
}

INLINE Lanes edge_fade(Lanes place, uint32_t size) {
    Lanes inset = min(place, (float)size - place) - 1;
    return smooth_step(inset / ((float)size * FLOOR_SHADOW_FADE));
}

Lanes studio_floor_shadow(const Render *render, const Ray *ray, Mask lanes) {
    Vec point = floor_under(&render->cache, ray, &lanes);
    if (!any(lanes))
        return ZERO;
    Lanes x, y,
        shade = 1 - probes_read(render, point, vec_splat(&render->cache.up), lanes, false).sky;
    camera_project(&render->camera, point, &x, &y);
    Lanes fade = edge_fade(x, render->view->width) * edge_fade(y, render->view->height);
    return pick(lanes, FLOOR_SHADOW_ALPHA * shade * saturate(0.25f + 1.5f * shade) * fade, ZERO);
}

/* A bright ceiling over a dimmer floor, with a soft horizon that gives metal its shape. */
Rgb studio_scenery(const Studio *studio, Vec direction) {
    Float3 up = float3(studio->up);
    Lanes height = dot(direction, vec_splat(&up));
    Lanes wall = mix(splat(0.22f), splat(0.6f), smooth_step(mad(height, splat(3), splat(0.6f))));
    return vec_of(mad(height * height, splat(0.3f), wall));
}
