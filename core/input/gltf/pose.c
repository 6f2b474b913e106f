#include "input/gltf/pose.h"

#include "input/gltf/accessor.h"
#include "input/gltf/json.h"

/* Gives the joints their inverse bind matrices. */
static bool load_skin(Gltf *gltf, const cJSON *json, uint32_t index, void *result) {
    Skin *skin = result;
    const cJSON *member = gltf_member(gltf, json, "inverseBindMatrices");
    const Accessor *matrices = gltf_accessor(gltf, member, 1 << MAT4);
    (void)index;
    skin->joint_count = (uint32_t)cJSON_GetArraySize(gltf_array(gltf, json, "joints"));
    if (matrices &&
        (matrices->component_type != COMPONENT_FLOAT || matrices->count < skin->joint_count))
        return gltf_fail(gltf, member, "needs a matrix of floats for each of the %u joints",
                         skin->joint_count);
    if (!(skin->joints = job_alloc(gltf->job, skin->joint_count, sizeof *skin->joints)))
        return false;
    for (uint32_t i = 0; i < skin->joint_count; i++)
        skin->joints[i] =
            matrices && matrices->data ? accessor_matrix(matrices, i) : affine_identity();
    return gltf_require(gltf, json, "joints");
}

static bool move_joints(const Gltf *gltf, const cJSON *json, const GltfNode *nodes, Skin *skin) {
    const cJSON *joints = gltf_array(gltf, json, "joints"), *item;
    Affine *joint = skin->joints;
    cJSON_ArrayForEach(item, joints) {
        uint32_t node = gltf_as_index(gltf, item, NODES);
        if (node == NO_INDEX)
            return false;
        *joint = affine_compose(&nodes[node].to_model, joint);
        joint++;
    }
    return true;
}

bool gltf_read_pose(Gltf *gltf, const GltfNode *nodes, const GltfNode *node, Pose *pose) {
    const Table *skins = &gltf->tables[SKINS];
    uint32_t index = gltf_index(gltf, node->json, "skin", SKINS);
    *pose = (Pose){.weights = gltf_array(gltf, node->json, "weights")};
    if (index == NO_INDEX)
        return job_continues(gltf->job);
    bool is_new = !skins->loaded[index];
    Skin *skin = gltf_load(gltf, SKINS, index, sizeof *skin, load_skin);
    pose->skin = skin;
    pose->mirrored = affine_determinant(&node->to_model) < 0;
    return skin && (!is_new || move_joints(gltf, skins->objects[index], nodes, skin));
}
