/* Turns a scene's shape into what rays are tested against. */
#pragma once

#include "trace/world.h"

/* An instance's tree is left for the caller to set. */
Object object_for(const World *world, const Shape *shape, bool instanced);
