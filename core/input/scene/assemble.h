#pragma once

#include "input/asset/place.h"

/* Reads a scene file with all that it names, and fills the placer's scene. */
bool scene_assemble(Placer *placer, uint32_t file);
