/* Where the picture is taken from: the scene's own camera, or one that frames the shapes. */
#pragma once

#include "scene/options.h"
#include "scene/scene.h"

typedef struct {
    Vec3 eye;
    Vec3 right, up, forward; /* of unit length */
    bool orthographic;
    double half_height; /* of the view, at distance 1 unless it is orthographic */
} Frustum;

/* The rotation that stands the scene upright. Its rows point to the right, up and to the front. */
Affine scene_axes(const Scene *scene);

/* Angles among the options replace a scene's own camera. */
static inline bool options_give_angles(const Options *options) {
    return options->azimuth.given || options->elevation.given;
}

/* Of the scene's own camera. Made orthographic, that shows as much as it did at the middle of the
 * scene. */
Frustum frustum_of_camera(const Scene *scene, bool orthographic);

/* `aspect` is width over height. */
bool frustum_choose(Job *job, const Scene *scene, const Options *options, double aspect,
                    Frustum *frustum);
