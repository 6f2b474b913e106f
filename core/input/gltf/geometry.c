/* All meshes are described before any is built. So a model past the limit is refused at once, and
 * compressed primitives are decoded together. */
#include "input/gltf/geometry.h"

#include "input/gltf/draco.h"
#include "input/gltf/instances.h"
#include "input/gltf/json.h"

typedef struct {
    PrimitiveList primitives;
    const cJSON *weights;
    MeshParts parts; /* in its own pose, which all nodes without a skin or weights share */
    bool has_parts;
} GltfMesh;

static bool load_mesh(Gltf *gltf, const cJSON *json, uint32_t index, void *result) {
    GltfMesh *mesh = result;
    (void)index;
    mesh->weights = gltf_array(gltf, json, "weights");
    return gltf_read_primitives(gltf, json, &mesh->primitives);
}

static GltfMesh *mesh_at(Gltf *gltf, uint32_t index) {
    return gltf_load(gltf, MESHES, index, sizeof(GltfMesh), load_mesh);
}

static GltfMesh *mesh_of(Gltf *gltf, const GltfNode *node) {
    return node_is_shown(node) ? mesh_at(gltf, gltf_index(gltf, node->json, "mesh", MESHES)) : NULL;
}

/* A file without nodes is a library of meshes, and shows them all. */
static bool describe_meshes(Gltf *gltf, const GltfNode *nodes) {
    uint32_t node_count = gltf->tables[NODES].count;
    for (uint32_t i = 0; i < (node_count ? node_count : gltf->tables[MESHES].count); i++)
        if (!(node_count ? mesh_of(gltf, &nodes[i]) : mesh_at(gltf, i)) && gltf->job->failed)
            return false;
    return true;
}

static bool prepare_primitives(Gltf *gltf) {
    const Table *meshes = &gltf->tables[MESHES];
    LIST(Primitive *) compressed = {0};
    size_t triangles = gltf->import->triangle_count;
    for (uint32_t m = 0; m < meshes->count; m++) {
        const GltfMesh *mesh = meshes->loaded[m];
        for (size_t i = 0; mesh && i < mesh->primitives.count; i++) {
            Primitive *primitive = &mesh->primitives.items[i];
            triangles += primitive_triangle_count(primitive);
            if (primitive->draco && !list_push(gltf->job, &compressed, primitive))
                return false;
        }
    }
    gltf->has_triangles = triangles > gltf->import->triangle_count;
    if (triangles > gltf->job->limits.max_primitives)
        return fail_primitives(gltf->job, gltf_place(gltf));
    return gltf_draco_decode(gltf, compressed.items, compressed.count);
}

static bool add_mesh(Gltf *gltf, GltfMesh *mesh, const GltfNode *node, Pose pose) {
    bool shared = !pose.skin && !pose.weights;
    MeshParts own = {0}, *parts = shared ? &mesh->parts : &own;
    pose.weights = pose.weights ? pose.weights : mesh->weights;
    if (!(shared && mesh->has_parts) && !gltf_build_mesh(gltf, &mesh->primitives, &pose, parts))
        return false;
    mesh->has_parts |= shared;
    bool done = gltf_add_instances(gltf, node, &pose, parts);
    job_free(gltf->job, own.items);
    return done;
}

static bool add_meshes(Gltf *gltf, const GltfNode *nodes) {
    uint32_t node_count = gltf->tables[NODES].count;
    for (const GltfNode *node = nodes; node < nodes + node_count; node++) {
        GltfMesh *mesh = mesh_of(gltf, node);
        Pose pose;
        if (mesh && !(gltf_read_pose(gltf, nodes, node, &pose) && add_mesh(gltf, mesh, node, pose)))
            return false;
    }
    GltfNode origin = {.to_model = affine_identity()};
    for (uint32_t i = 0; !node_count && i < gltf->tables[MESHES].count; i++)
        if (!add_mesh(gltf, mesh_at(gltf, i), &origin, (Pose){0}))
            return false;
    return true;
}

bool gltf_read_geometry(Gltf *gltf, const GltfNode *nodes) {
    return describe_meshes(gltf, nodes) && prepare_primitives(gltf) && add_meshes(gltf, nodes);
}
