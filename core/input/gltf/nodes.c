#include "input/gltf/nodes.h"

#include "input/gltf/json.h"
#include "input/gltf/transform.h"

static Affine local_transform(const Gltf *gltf, const cJSON *json) {
    double matrix[16] = {0}, rotation[4] = {0, 0, 0, 1};
    Vec3 translation = vec3(0, 0, 0), scale = vec3(1, 1, 1);
    if (gltf_numbers(gltf, json, "matrix", 16, matrix))
        return affine_from_columns(matrix);
    gltf_numbers(gltf, json, "translation", 3, translation.at);
    gltf_numbers(gltf, json, "rotation", 4, rotation);
    gltf_numbers(gltf, json, "scale", 3, scale.at);
    return affine_from_trs(translation, rotation, scale);
}

static bool find_parents(const Gltf *gltf, GltfNode *nodes) {
    for (uint32_t i = 0; i < gltf->tables[NODES].count; i++) {
        const cJSON *children = gltf_array(gltf, nodes[i].json, "children"), *item;
        cJSON_ArrayForEach(item, children) {
            uint32_t child = gltf_as_index(gltf, item, NODES);
            if (child == NO_INDEX)
                return false;
            if (nodes[child].parent != NO_INDEX && nodes[child].parent != i)
                return gltf_fail(gltf, item,
                                 "refers to nodes[%u], which is already a child of nodes[%u]; "
                                 "nodes must form trees, with no circle or second parent",
                                 child, nodes[child].parent);
            nodes[child].parent = i;
        }
    }
    return job_continues(gltf->job);
}

/* Without a default scene it takes the first, and without any, all nodes. */
static bool mark_scene(const Gltf *gltf, GltfNode *nodes) {
    const Table *scenes = &gltf->tables[SCENES];
    if (!scenes->count) {
        for (uint32_t i = 0; i < gltf->tables[NODES].count; i++)
            nodes[i].in_scene = true;
        return true;
    }
    const cJSON *scene = gltf_follow(gltf, gltf->root, "scene", SCENES), *item;
    const cJSON *roots = gltf_array(gltf, scene ? scene : scenes->objects[0], "nodes");
    cJSON_ArrayForEach(item, roots) {
        uint32_t root = gltf_as_index(gltf, item, NODES);
        if (root == NO_INDEX)
            return false;
        nodes[root].in_scene = true;
    }
    return true;
}

static void inherit(const Gltf *gltf, GltfNode *node, const GltfNode *parent) {
    const cJSON *visibility = gltf_extension(gltf, node->json, "KHR_node_visibility");
    node->hidden = !gltf_boolean(gltf, visibility, "visible", true);
    node->to_model = local_transform(gltf, node->json);
    if (!parent)
        return;
    node->to_model = affine_compose(&parent->to_model, &node->to_model);
    node->in_scene |= parent->in_scene;
    node->hidden |= parent->hidden;
}

typedef enum { UNVISITED, ON_STACK, DONE } Visit;

/* Climbs from each node to the first ancestor that is done, and comes back down. */
static bool propagate(const Gltf *gltf, GltfNode *nodes, uint8_t *visits, uint32_t *stack) {
    for (uint32_t i = 0; i < gltf->tables[NODES].count; i++) {
        size_t depth = 0;
        for (uint32_t at = i; at != NO_INDEX && visits[at] != DONE; at = nodes[at].parent) {
            if (visits[at] == ON_STACK)
                return gltf_fail(gltf, nodes[at].json,
                                 "is its own ancestor: the nodes' children form a circle");
            visits[at] = ON_STACK;
            stack[depth++] = at;
        }
        while (depth) {
            GltfNode *node = &nodes[stack[--depth]];
            inherit(gltf, node, node->parent == NO_INDEX ? NULL : &nodes[node->parent]);
            visits[stack[depth]] = DONE;
            if (!job_continues(gltf->job))
                return false;
        }
    }
    return true;
}

GltfNode *gltf_flatten_nodes(const Gltf *gltf) {
    Job *job = gltf->job;
    const Table *table = &gltf->tables[NODES];
    GltfNode *nodes = job_alloc(job, table->count, sizeof *nodes);
    uint8_t *visits = job_calloc(job, table->count, sizeof *visits);
    uint32_t *stack = job_alloc(job, table->count, sizeof *stack);
    if (!nodes || !visits || !stack)
        return NULL;
    for (uint32_t i = 0; i < table->count; i++)
        nodes[i] = (GltfNode){table->objects[i], .parent = NO_INDEX};
    bool done = find_parents(gltf, nodes) && mark_scene(gltf, nodes) &&
                propagate(gltf, nodes, visits, stack);
    job_free(job, visits);
    job_free(job, stack);
    return done ? nodes : NULL;
}
