/* Compares two scenes by their surfaces. */
#pragma once

#include "diff/survey.h"

typedef struct {
    Patches patches; /* a patch's point p lies at origin + p * size in the scenes */
    Vec3 origin;
    double size;
    Survey survey; /* in the scenes' unit, with slight areas counted in their main kind too */
} Comparison;

/* They are prepared and aligned. */
bool scenes_compare(Job *job, const Scene *before, const Scene *after, Angles usual,
                    Comparison *comparison);
