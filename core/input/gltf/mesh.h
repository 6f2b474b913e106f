/* From a glTF mesh in some pose to the asset's meshes. */
#pragma once

#include "input/gltf/pose.h"
#include "input/gltf/primitive.h"

/* One of the asset's meshes. */
typedef struct {
    uint32_t mesh;
    uint32_t material; /* unless its triangles have their own */
    bool skinned;      /* it lies in the model's space already */
} MeshPart;

typedef LIST(MeshPart) MeshParts;

/* Primitives that are alike become one part, which is quicker to trace than many that overlap. */
bool gltf_build_mesh(Gltf *gltf, const PrimitiveList *primitives, const Pose *pose,
                     MeshParts *parts);
