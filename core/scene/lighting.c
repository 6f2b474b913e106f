#include "scene/lighting.h"

/* The studio travels with the camera. A scene's own environment stays upright in the world. */
static Affine environment_axes(const Scene *scene, const Frustum *frustum) {
    if (!scene->environment.given)
        return (Affine){.rows = {frustum->right, frustum->up, vec3_scale(frustum->forward, -1)}};
    Affine upright = scene_axes(scene);
    Affine turn = affine_rotation(-scene->environment.degrees, vec3(0, 1, 0));
    return affine_compose(&turn, &upright);
}

Lighting lighting_for(const Scene *scene, const Frustum *frustum) {
    const EnvironmentSource *environment = &scene->environment;
    Color ambient = scene->ambient;
    bool own = scene->has_ambient;
    for (size_t i = 0; i < scene->lights.count; i++) {
        ambient = color_add(ambient, scene->lights.items[i].ambient);
        own |= !scene->lights.items[i].from_model;
    }
    bool by_environment = environment->given || (scene_is_physical(scene) && !own);
    Affine axes = environment_axes(scene, frustum);
    return (Lighting){.ambient = ambient,
                      .flat = !by_environment && !own && !scene->lights.count,
                      .by_environment = by_environment,
                      .to_environment = {axes.rows[0], axes.rows[1], axes.rows[2]},
                      .strength = environment->given ? (float)environment->strength : 1};
}

ShadowCatcher shadow_catcher_for(const Scene *scene, const Frustum *frustum, bool wanted) {
    Bounds subject = scene->bounds;
    Vec3 up = scene_axes(scene).rows[1];
    if (bounds_are_empty(subject) || vec3_length(bounds_size(subject)) == 0)
        return (ShadowCatcher){.up = up, .size = 1};
    double height = fmin(vec3_dot(subject.low, up), vec3_dot(subject.high, up));
    return (ShadowCatcher){wanted && vec3_dot(frustum->eye, up) > height, up, height,
                           vec3_length(bounds_size(subject))};
}
