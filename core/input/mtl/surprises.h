#pragma once

#include "input/asset/asset.h"
#include "input/mtl/mtl.h"

/* Warns where the literal rules draw a complete material otherwise than a newcomer expects. */
bool mtl_warn_of_surprises(Job *job, const Scene *scene, const Definition *definition,
                           const Material *material, MaterialUse use);
