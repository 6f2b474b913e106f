/* KHR_lights_punctual. */
#pragma once

#include "input/gltf/nodes.h"

bool gltf_read_lights(Gltf *gltf, const GltfNode *nodes);
