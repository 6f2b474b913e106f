/* Looks at the changed surface from all around. */
#pragma once

#include "diff/overlay.h"
#include "scene/frustum.h"

typedef struct {
    double areas[PATCH_KINDS]; /* but for PATCH_KEPT */
    double hidden_area;
    Angles best; /* from where most of it shows */
} Survey;

/* What was removed counts as seen where it showed on the earlier model. `usual` wins a near tie. */
bool survey_patches(Job *job, const Patches *patches, const Revision *before, const Revision *after,
                    double tolerance, Angles usual, Survey *survey);
