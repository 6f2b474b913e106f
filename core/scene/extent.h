/* How far shapes reach. Planes, which reach everywhere, are left out, and so are specks. */
#pragma once

#include "scene/scene.h"

enum { DIRECTIONS_AT_ONCE = 4 };

/* For each direction d, the greatest d . (p - from) of any point p of any shape. */
bool scene_support(Job *job, const Scene *scene, Vec3 from,
                   const Vec3 directions[DIRECTIONS_AT_ONCE], double support[DIRECTIONS_AT_ONCE]);

/* Gives each mesh that has many copies its `extremes`, so that no copy rescans its positions. */
bool scene_simplify_hulls(Job *job, Scene *scene);

/* Tight bounds, or empty ones. */
bool scene_bounds(Job *job, const Scene *scene, Bounds *bounds);

/* Tight for every shape but a rotated mesh, and quick for all. */
Bounds shape_bounds(const Scene *scene, const Shape *shape);
