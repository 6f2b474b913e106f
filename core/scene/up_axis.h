#pragma once

#include "base/vector.h"

typedef enum { UP_AUTO, UP_X, UP_Y, UP_Z, UP_MINUS_X, UP_MINUS_Y, UP_MINUS_Z } UpAxis;

#define UP_AXIS_NAMES "auto", "x", "y", "z", "-x", "-y", "-z"

/* The least turn that brings this axis to +y, about z or x. Its rows point to the right, up and to
 * the front. */
static inline Affine upright_axes(UpAxis up) {
    static const double DEGREES[] = {
        [UP_X] = 90, [UP_Z] = -90, [UP_MINUS_X] = -90, [UP_MINUS_Y] = 180, [UP_MINUS_Z] = 90};
    bool about_z = up == UP_X || up == UP_MINUS_X;
    return up == UP_AUTO || up == UP_Y ? affine_identity()
                                       : affine_rotation(DEGREES[up], vec3(!about_z, 0, about_z));
}
