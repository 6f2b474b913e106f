/* Prepares the scene's textures for look-ups from afar. */
#pragma once

#include "trace/world.h"

bool mipmaps_build(Job *job, World *world);
