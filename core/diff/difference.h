/* What a comparison of two models found. It is plain data, which can be copied between processes.
 */
#pragma once

#include <stdint.h>

#include "base/vector.h"

typedef struct {
    Vec3 dimensions; /* along the file's own axes, in its own unit */
    double unit;     /* in metres, or 0 if the file doesn't say */
    size_t triangles;
} ModelSize;

/* Areas are in the later model's unit, squared. */
typedef struct {
    ModelSize before, after;
    double added_area, removed_area, recolored_area;
    double hidden_area; /* about how much of those three can't be seen from outside */
} Difference;

static inline bool difference_found(const Difference *difference) {
    return difference->added_area + difference->removed_area + difference->recolored_area > 0;
}
