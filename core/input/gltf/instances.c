#include "input/gltf/instances.h"

#include "input/gltf/json.h"
#include "input/gltf/transform.h"

typedef enum { TRANSLATION, ROTATION, SCALE, TRS_COUNT } Component;

typedef struct {
    const Accessor *accessors[TRS_COUNT]; /* each may be NULL */
    size_t count;
} Copies;

static bool read_copies(Gltf *gltf, const cJSON *node, Copies *copies) {
    static const char *const NAMES[TRS_COUNT] = {"TRANSLATION", "ROTATION", "SCALE"};
    const cJSON *extension = gltf_extension(gltf, node, "EXT_mesh_gpu_instancing");
    const cJSON *list = gltf_object(gltf, extension, "attributes");
    const Accessor *first = NULL;
    bool complete = true;
    for (Component i = 0; i < TRS_COUNT; i++) {
        const cJSON *index = gltf_member(gltf, list, NAMES[i]);
        const Accessor *accessor = gltf_accessor(gltf, index, 1U << (i == ROTATION ? VEC4 : VEC3));
        copies->accessors[i] = accessor;
        first = first ? first : accessor;
        complete &= !accessor || accessor->data;
        if (accessor && accessor->count != first->count)
            return gltf_fail(gltf, index, "has %u elements, but the attribute before has %u",
                             accessor->count, first->count);
    }
    copies->count = !complete ? 0 : first ? first->count : 1;
    return job_continues(gltf->job);
}

static Affine transform_of(const Copies *copies, size_t copy) {
    Quad trs[TRS_COUNT] = {[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}};
    for (Component i = 0; i < TRS_COUNT; i++)
        if (copies->accessors[i])
            accessor_read(copies->accessors[i], NULL, copy, 1, &trs[i]);
    Quad t = trs[TRANSLATION], r = trs[ROTATION], s = trs[SCALE];
    return affine_from_trs(vec3(t[0], t[1], t[2]), (double[]){r[0], r[1], r[2], r[3]},
                           vec3(s[0], s[1], s[2]));
}

bool gltf_add_instances(Gltf *gltf, const GltfNode *node, const Pose *pose,
                        const MeshParts *parts) {
    enum { STEPS_PER_INSTANCE = 8 };
    Job *job = gltf->job;
    Copies copies = {0};
    if (!read_copies(gltf, node->json, &copies))
        return false;
    size_t count = copies.count * parts->count;
    if (gltf->asset->instances.count + count > job->limits.max_primitives)
        return fail_primitives(job, gltf_place(gltf));
    if (!gltf_spend(gltf, STEPS_PER_INSTANCE * count))
        return false;
    Affine skinned_to_model = affine_scaling(vec3(pose->mirrored ? -1 : 1, 1, 1));
    for (size_t i = 0; i < count; i++) {
        const MeshPart *part = &parts->items[i % parts->count];
        Affine local = transform_of(&copies, i / parts->count);
        Affine to_model =
            affine_compose(part->skinned ? &skinned_to_model : &node->to_model, &local);
        if (!job_continues(job) ||
            !asset_add_instance(gltf->import, gltf->asset, part->mesh, part->material, to_model))
            return false;
    }
    return true;
}
