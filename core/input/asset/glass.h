#pragma once

#include "scene/scene.h"

/* Winds the closed shells of each mesh that refracts so that they face away from their glass. Other
 * meshes cost nothing. */
bool orient_glass(Job *job, Scene *scene);
