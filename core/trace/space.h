/* Where a scene is put, and at what scale, so that floats can hold it. */
#pragma once

#include "trace/world.h"

/* Floats are finest near the origin, so it goes on the gaze, just before anything in view. */
void space_choose(const Job *job, World *world, const Shot *shot);

/* A map into the scene, made to lead into the world instead. */
Affine space_of_world(const World *world, const Affine *map);

/* A shared mesh is kept at a size near 1, like the world. This leads back to its own space. */
Affine space_of_shared_mesh(const Mesh *mesh);
