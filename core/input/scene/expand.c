#include "input/scene/expand.h"

#include "input/scene/transforms.h"

/* A copy of a group, part of the way through. */
typedef struct {
    Node copy;
    const Node *next, *end;
} Level;

/* The outer colour wins, but the inner material. Mistakes are laid at the outermost line. */
static bool inherit(Job *job, const Node *outer, Node *node) {
    if (node->shape.material == NO_INDEX)
        node->shape.material = outer->shape.material;
    if (outer->painted || outer->shape.recolored) {
        node->painted = outer->painted;
        node->paint = outer->paint;
        node->shape.recolored = outer->shape.recolored;
        node->color_material = outer->color_material;
    }
    if (node->kind == NODE_GROUP)
        node->place = outer->place;
    return compose_soundly(job, outer->place, &outer->shape.to_world, &node->shape.to_world,
                           &node->shape.to_world);
}

static Level level_of(const SceneGraph *graph, const Node *copy) {
    const Group *group = &graph->groups.items[copy->target];
    const Node *first = graph->members.items + group->first;
    return (Level){*copy, first, first + group->count};
}

static bool expand_copy(Job *job, const SceneGraph *graph, const Node *copy, NodeVisitor *visit,
                        void *context) {
    Level stack[MAX_GROUP_DEPTH];
    stack[0] = level_of(graph, copy);
    for (size_t depth = 1; depth;) {
        Level *level = &stack[depth - 1];
        if (level->next == level->end) {
            depth--;
            continue;
        }
        Node node = *level->next++;
        if (!job_continues(job) || !inherit(job, &level->copy, &node))
            return false;
        if (node.kind == NODE_GROUP)
            stack[depth++] = level_of(graph, &node);
        else if (!visit(context, &node))
            return false;
    }
    return true;
}

bool graph_expand(Job *job, const SceneGraph *graph, NodeVisitor *visit, void *context) {
    for (size_t i = 0; i < graph->roots.count; i++) {
        const Node *node = &graph->roots.items[i];
        if (!(node->kind == NODE_GROUP ? expand_copy(job, graph, node, visit, context)
                                       : visit(context, node)))
            return false;
    }
    return true;
}
