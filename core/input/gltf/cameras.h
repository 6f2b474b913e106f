#pragma once

#include "input/gltf/nodes.h"

/* Gives the asset the file's cameras in their order, each where its first node puts it. */
bool gltf_read_cameras(Gltf *gltf, const GltfNode *nodes);
