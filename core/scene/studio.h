/* The studio look: lights that travel with the camera, a sky, and a floor that only catches
 * shadow. */
#pragma once

#include "scene/frustum.h"

typedef struct {
    Vec3 up, center;
    double floor;      /* its height along `up` */
    double size;       /* the diagonal of what stands on it */
    bool floor_shadow; /* draw the contact shadow */

    Color sky, ground;      /* the light that a surface gets when it faces straight up, or down */
    bool sky_is_background; /* mirrors and glass show them, for want of a background */
    bool lit;               /* the studio's own lights are on, the sky among them */
    Light lights[3];        /* the key comes first */
} Studio;

/* With its lights off. */
Studio studio_around(Bounds subject, const Frustum *frustum, bool z_up, bool floor_shadow);

void studio_switch_on(Studio *studio, const Frustum *frustum);
