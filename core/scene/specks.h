/* Stray faces far from a model's body, which would leave the picture empty if they set the frame.
 */
#pragma once

#include "scene/scene.h"

/* For a scene of meshes. Sets `has_specks` and, if so, `body`. */
bool scene_find_specks(Job *job, Scene *scene);
