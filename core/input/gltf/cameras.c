#include "input/gltf/cameras.h"

#include "input/gltf/json.h"

/* It looks along -z, with +y up. A transform that leaves no such directions only moves it. */
static void aim(const Affine *map, Camera *camera) {
    Vec3 gaze = vec3_unit(affine_direction(map, vec3(0, 0, -1)));
    Vec3 up = vec3_unit(affine_direction(map, vec3(0, 1, 0)));
    bool usable = vec3_length(vec3_cross(gaze, up)) > 1e-6;
    camera->eye = map->shift;
    camera->gaze = usable ? gaze : vec3(0, 0, -1);
    camera->up = usable ? up : vec3(0, 1, 0);
}

/* Exporters write cameras that can't be, which matters only if one is chosen. */
static void read_projection(const Gltf *gltf, const cJSON *json, AssetCamera *result) {
    const cJSON *perspective = gltf_object(gltf, json, "perspective");
    const cJSON *orthographic = gltf_object(gltf, json, "orthographic");
    double fov = gltf_number(gltf, perspective, "yfov", 0) / radians(1);
    result->camera.fov = fov > 0 && fov < 180 ? fov : 45;
    result->aspect = gltf_number(gltf, perspective, "aspectRatio", 0);
    double half_height = fabs(gltf_number(gltf, orthographic, "ymag", 0));
    if (perspective || half_height == 0)
        return;
    result->camera.height = 2 * half_height;
    result->aspect = fabs(gltf_number(gltf, orthographic, "xmag", 0)) / half_height;
}

static bool add_camera(Gltf *gltf, const cJSON *json, const GltfNode *node) {
    const char *name = gltf_name(gltf, json, "name");
    const char *node_name = gltf_name(gltf, node->json, "name");
    AssetCamera camera = {.name = name ? name : node_name ? node_name : "", .node_name = node_name};
    read_projection(gltf, json, &camera);
    aim(&node->to_model, &camera.camera);
    if (!isfinite(vec3_length(camera.camera.eye)))
        return gltf_fail(gltf, node->json, "lies too far out");
    return list_push(gltf->job, &gltf->asset->cameras, camera);
}

bool gltf_read_cameras(Gltf *gltf, const GltfNode *nodes) {
    const Table *cameras = &gltf->tables[CAMERAS];
    const GltfNode **holders = job_calloc(gltf->job, cameras->count, sizeof(void *));
    if (!holders)
        return false;
    for (const GltfNode *node = nodes; node < nodes + gltf->tables[NODES].count; node++) {
        uint32_t index = gltf_index(gltf, node->json, "camera", CAMERAS);
        if (index != NO_INDEX && (!holders[index] || node->in_scene > holders[index]->in_scene))
            holders[index] = node;
    }
    GltfNode origin = {.to_model = affine_identity()};
    for (uint32_t i = 0; i < cameras->count; i++)
        if (!add_camera(gltf, cameras->objects[i], holders[i] ? holders[i] : &origin))
            return false;
    job_free(gltf->job, holders);
    return job_continues(gltf->job);
}
