/* The node hierarchy, flattened. */
#pragma once

#include "input/gltf/document.h"

typedef struct {
    const cJSON *json;
    Affine to_model;
    uint32_t parent; /* or NO_INDEX */
    bool in_scene;   /* the default one */
    bool hidden;     /* by KHR_node_visibility, here or above */
} GltfNode;

/* One for each of the file's nodes, or NULL on failure. */
GltfNode *gltf_flatten_nodes(const Gltf *gltf);

static inline bool node_is_shown(const GltfNode *node) {
    return node->in_scene && !node->hidden;
}
