/* A node's copies of a mesh: one, or those of EXT_mesh_gpu_instancing. */
#pragma once

#include "input/gltf/mesh.h"

bool gltf_add_instances(Gltf *gltf, const GltfNode *node, const Pose *pose, const MeshParts *parts);
