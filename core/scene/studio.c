#include "scene/studio.h"

Studio studio_around(Bounds subject, const Frustum *frustum, bool z_up, bool floor_shadow) {
    bool empty = bounds_are_empty(subject) || vec3_length(bounds_size(subject)) == 0;
    Vec3 up = z_up ? vec3(0, 0, 1) : vec3(0, 1, 0);
    return (Studio){
        .up = up,
        .center = empty ? frustum->eye : bounds_center(subject),
        .floor = empty ? 0 : vec3_dot(subject.low, up),
        .size = empty ? 1 : vec3_length(bounds_size(subject)),
        .floor_shadow =
            floor_shadow && !empty && vec3_dot(vec3_sub(frustum->eye, subject.low), up) > 0,
        .sky = color_grey(0.40f),
        .ground = color_grey(0.14f),
    };
}

/* The place is given as the camera sees it: to its right, above it, and behind it. */
static Light lamp(LightKind kind, const Frustum *frustum, Vec3 place, float diffuse,
                  float specular) {
    Affine axes = {.rows = {frustum->right, frustum->up, vec3_scale(frustum->forward, -1)}};
    return (Light){.kind = kind,
                   .place = affine_transposed(&axes, place),
                   .diffuse = color_grey(diffuse),
                   .specular = color_grey(specular)};
}

/* All are white, so that textures keep their hue. Together they bring a white surface to about 1
 * where it is best lit. */
void studio_switch_on(Studio *studio, const Frustum *frustum) {
    studio->lit = true;
    studio->lights[0] = lamp(LIGHT_KEY, frustum, vec3(-0.66, 0.56, 0.5), 0.8f, 0.6f);
    studio->lights[1] = lamp(LIGHT_FILL, frustum, vec3(0.35, -0.1, 0.9), 0.14f, 0.1f);
    studio->lights[2] = lamp(LIGHT_FILL, frustum, vec3(0.7, 0.4, -0.65), 0.2f, 0.25f);
}
