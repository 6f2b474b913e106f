/* Prepares the scene's textures for look-ups from afar. */
#pragma once

#include "trace/world.h"

/* With one sample a pixel, maps are read unfiltered and no smaller levels are made. */
bool mipmaps_build(Job *job, const Kernel *kernel, const Shot *shot, World *world);
