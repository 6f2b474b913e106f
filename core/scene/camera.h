/* Where the picture is taken from: the scene's own camera, or one that frames the shapes. */
#pragma once

#include "scene/options.h"
#include "scene/scene.h"

typedef struct {
    Vec3 eye;
    Vec3 right, up, forward; /* of unit length */
    bool orthographic;
    double half_height; /* of the view, at distance 1 unless it is orthographic */
} View;

/* `bounds` are those of the scene's finite shapes, and `aspect` is width over height. */
bool view_choose(Job *job, const Scene *scene, const Options *options, Bounds bounds, double aspect,
                 View *view);
