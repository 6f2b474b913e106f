/* What lights a view besides the scene's lamps, and the floor that only catches shadow. */
#pragma once

#include "scene/frustum.h"

typedef struct {
    Color ambient; /* the scene's and all its lights' together */
    bool flat;     /* there is no light of any kind, so a surface shows Ke + Ka */

    /* The scene's environment, or else the studio's. Where that lights nothing, mirrors still
     * show it, unless the scene has a background. */
    bool by_environment;
    Vec3 to_environment[3]; /* the rows of a rotation */
    float strength;
} Lighting;

/* An endless floor under the subject, which shows as nothing but the shadow on it. */
typedef struct {
    bool used;
    Vec3 up;
    double height; /* along `up` */
    double size;   /* the diagonal of what stands on it */
} ShadowCatcher;

Lighting lighting_for(const Scene *scene, const Frustum *frustum);
ShadowCatcher shadow_catcher_for(const Scene *scene, const Frustum *frustum, bool wanted);
