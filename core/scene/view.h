/* One picture of a scene, once the options have had their say. */
#pragma once

#include "scene/lighting.h"

/* How the photo look samples a view. */
typedef struct {
    bool used, denoised;
    uint32_t samples; /* a pixel; 0 to give each as many as it needs */
    Focus focus;
} PhotoPlan;

typedef struct {
    uint32_t width, height, depth;
    uint32_t samples;
    bool adaptive;   /* a pixel takes fewer samples, or more, as it needs */
    PhotoPlan photo; /* if that is used, it counts instead of those two */
    bool bicubic;
    Frustum frustum;
    Lighting lighting;
    ShadowCatcher floor;

    Color background;       /* what a ray that hits nothing sees... */
    bool shows_environment; /* ...unless it sees that */
    bool has_backdrop;      /* camera rays that hit nothing leave the pixel uncovered... */
    bool transparent;       /* ...and it stays so, or else is laid over the background */

    float exposure; /* what light is multiplied by */
    bool tone_mapped;
    double gamma; /* 0 for sRGB */
} View;

/* Of a prepared scene. */
bool view_plan(Job *job, const Scene *scene, const Options *options, View *view);

/* About how many camera rays it is worth. Rays that scatter want larger leaves, so the physical
 * looks count for few. */
static inline double view_rays(const Scene *scene, const View *view) {
    return (double)view->width * view->height * (scene_is_physical(scene) ? 1 : view->samples);
}
