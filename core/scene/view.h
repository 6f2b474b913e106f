/* How a scene is to be photographed, once the options have had their say. */
#pragma once

#include "scene/frustum.h"
#include "scene/options.h"
#include "scene/studio.h"

typedef struct {
    uint32_t width, height, depth;
    uint32_t samples;
    uint32_t edge_samples; /* for a pixel whose samples disagree; 0 to leave it */
    bool bicubic;
    Frustum frustum;

    const Light *lights;
    size_t light_count;
    bool flat;        /* no light of any kind: a surface shows Ke + Ka */
    Color ambient;    /* the scene's and all the lights' together */
    Color background; /* what a ray that hits nothing sees */

    bool has_studio;
    Studio studio;

    double gamma;      /* 0 for sRGB */
    bool has_backdrop; /* camera rays that hit nothing leave the pixel uncovered... */
    bool transparent;  /* ...and it stays so in the PNG, or else is laid over the background */
} View;

/* About how many camera rays it takes. The studio's many scattered rays want larger leaves. */
static inline double view_rays(const View *view) {
    return (double)view->width * view->height * (view->has_studio ? 1 : view->samples);
}

/* Of a prepared scene. */
bool view_plan(Job *job, const Scene *scene, const Options *options, View *view);
