/* A view's camera in the world's space. */
#pragma once

#include "scene/view.h"
#include "trace/world.h"

/* Rays start on the plane through `start` that faces `forward`, not at the eye, so that a far
 * camera loses no precision. At a depth past that plane, a pixel has the size
 * pixel_size + pixel_growth * depth. */
typedef struct {
    Float3 start, forward, right, down;
    float pixel_size, pixel_growth;
    float center_x, center_y; /* of the picture, in pixels */
} ProjectiveCamera;

ProjectiveCamera camera_for(const Job *job, const World *world, const View *view);
