/* Where a scene is put, and at what scale, so that floats can hold it. */
#pragma once

#include "scene/frustum.h"
#include "trace/world.h"

/* The point on the gaze that lies just before anything in view. */
Vec3 space_before_scene(const Job *job, const Scene *scene, const Frustum *frustum, double aspect);

/* Floats are finest near the origin. A scene's own camera tells which corner of a vast scene
 * matters, so the origin goes just before what that sees. Any other view frames the whole, so
 * then it goes in the middle. */
void space_choose(const Job *job, World *world);

/* A map into the scene, made to lead into the world instead. */
Affine space_of_world(const World *world, const Affine *map);

/* A shared mesh is kept at a size near 1, like the world. This leads back to its own space. */
Affine space_of_shared_mesh(const Mesh *mesh);
