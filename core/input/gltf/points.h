/* Primitives made of points, for a model that has no triangles. */
#pragma once

#include "input/gltf/mesh.h"

bool gltf_build_points(Gltf *gltf, const Primitive *primitive, const Pose *pose, MeshParts *parts);
