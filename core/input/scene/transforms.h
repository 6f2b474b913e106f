/* What a scene's transforms must keep to, so that every shape can be traced. */
#pragma once

#include "base/job.h"
#include "base/vector.h"

/* Rounding can flatten a shape that is turned between very uneven scales. `volume` is what the
 * determinant should be. */
static inline bool keeps_volume(const Affine *map, double volume) {
    return fabs(affine_determinant(map) / volume - 1) < 0.001;
}

bool fail_flattened(Job *job, Place place);
bool fail_too_far(Job *job, Place place);

/* As affine_compose, but it fails in those two ways. The result may replace either map. */
bool compose_soundly(Job *job, Place place, const Affine *outer, const Affine *inner,
                     Affine *result);
