/* How a node deforms its mesh: by morph weights, and then by a skin. */
#pragma once

#include "input/gltf/nodes.h"

typedef struct {
    uint32_t joint_count;
    Affine *joints; /* from the mesh's space to the model's */
} Skin;

typedef struct {
    const cJSON *weights; /* the array, or NULL */
    const Skin *skin;     /* or NULL */

    /* A skinned mesh ignores its node's transform, except that a mirroring one still turns its
     * faces over. Then the vertices are mirrored in x, and the instance mirrors them back. */
    bool mirrored;
} Pose;

/* Leaves the weights NULL if the node has none of its own. */
bool gltf_read_pose(Gltf *gltf, const GltfNode *nodes, const GltfNode *node, Pose *pose);
