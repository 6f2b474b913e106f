/* The lights of a view that are points or directions, in the world's space. */
#pragma once

#include "scene/view.h"
#include "trace/world.h"

typedef struct {
    bool distant;
    Float3 place; /* or the direction to a distant one, of unit length */
    float radius; /* for a distant one, the tangent of its angle */
    Color diffuse, specular;
    bool falls_off;          /* by any of the following */
    float fade_squared;      /* 0 if it doesn't fade */
    float per_range_squared; /* 0 if it reaches everywhere */
    Float3 cone_axis;        /* the cone passes saturate(cone_axis . way + cone_shift)^2 */
    float cone_shift;
} WorldLight;

typedef LIST(WorldLight) WorldLights;

/* The scene's lights, and the environment's sun if that is wanted. */
bool lights_place(Job *job, const World *world, const View *view, bool with_sun,
                  WorldLights *lights);
