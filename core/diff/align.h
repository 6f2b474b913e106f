/* Formats disagree on which axis is up and on the unit, and neither is a change of the model. */
#pragma once

#include "scene/scene.h"

/* Moves the earlier of two prepared scenes into the later one's coordinates, by whichever of the
 * conventions that their files allow brings the two closest. */
bool scenes_align(Job *job, Scene *before, const Scene *after);
