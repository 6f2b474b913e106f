/* From a scene's graph to the shapes and lights that it stands for. */
#pragma once

#include "input/scene/scene_file.h"

/* Takes a shape or a light with all that its groups hand down. A light's `to_world` is theirs. */
typedef bool NodeVisitor(void *context, const Node *node);

/* In the order written. */
bool graph_expand(Job *job, const SceneGraph *graph, NodeVisitor *visit, void *context);
