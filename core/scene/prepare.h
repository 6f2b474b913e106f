/* The last step from files to a scene, before any view of it is planned. */
#pragma once

#include "options.h"
#include "scene/scene.h"

/* Finds the scene's bounds, gives its materials the look's reflection model, and takes its camera
 * away if the options replace that. */
bool scene_prepare(Job *job, Scene *scene, const Options *options);
