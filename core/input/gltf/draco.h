/* KHR_draco_mesh_compression. */
#pragma once

#include "input/gltf/primitive.h"

/* Gives compressed primitives accessors with their data, on all workers. */
bool gltf_draco_decode(Gltf *gltf, Primitive **primitives, size_t count);
