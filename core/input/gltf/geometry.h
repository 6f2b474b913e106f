/* The meshes of the nodes that are shown. */
#pragma once

#include "input/gltf/nodes.h"

bool gltf_read_geometry(Gltf *gltf, const GltfNode *nodes);
