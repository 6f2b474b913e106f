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
    return options->azimuth.given || options->elevation.given || options_give_views(options);
}

/* The share of the frame that the subject fills: all but 6% on each side. */
#define FRAME_FILL 0.88

/* In degrees, as the options have them. */
typedef struct {
    double azimuth, elevation;
} Angles;

/* Those of the options, or else the look's. */
Angles angles_choose(const Scene *scene, const Options *options);

/* The automatic camera's axes and field of view, with the eye not yet placed. */
Frustum frustum_from_angles(const Scene *scene, Angles angles);

/* Of the scene's own camera. Made orthographic, that shows as much as it did at the middle of the
 * scene. */
Frustum frustum_of_camera(const Scene *scene, bool orthographic);

/* `aspect` is width over height. */
bool frustum_choose(Job *job, const Scene *scene, const Options *options, double aspect,
                    Frustum *frustum);
