#include "input/gltf/points.h"

#include "input/asset/points.h"
#include "input/gltf/json.h"
#include "input/gltf/vertices.h"

static bool list_points(Gltf *gltf, const Primitive *primitive, VertexRange *range) {
    uint32_t count = primitive->attributes[POSITION]->count;
    uint32_t *elements = job_alloc(gltf->job, range->count, sizeof *elements);
    range->elements = elements;
    for (size_t i = 0; elements && i < range->count; i++)
        if ((elements[i] = accessor_index(primitive->indices, i)) >= count)
            return primitive_fail_index(gltf, primitive, elements[i]);
    return elements;
}

bool gltf_build_points(Gltf *gltf, const Primitive *primitive, const Pose *pose, MeshParts *parts) {
    enum { STEPS_PER_POINT = 4 };
    Job *job = gltf->job;
    Primitive bare = *primitive;
    bare.attributes[TANGENT] = bare.attributes[FIRST_UV] = bare.attributes[SECOND_UV] = NULL;
    VertexRange range = {.count = primitive_index_count(primitive)};
    MeshBuilder builder = asset_mesh_builder(gltf->import, gltf->asset);
    const Mesh *mesh = &builder.mesh;
    MeshPart part = {.material = primitive_material(primitive),
                     .skinned = primitive_is_skinned(primitive, pose)};
    bool done =
        gltf_spend(gltf, STEPS_PER_POINT * range.count) &&
        (!primitive->indices || list_points(gltf, primitive, &range)) &&
        gltf_reserve_vertices(&bare, pose, range.count, 0, &builder) &&
        gltf_read_vertices(gltf, &bare, pose, range, &builder) &&
        asset_add_points(gltf->import, gltf->asset,
                         (PointCloud){builder.vertices, range.count, mesh->colors, mesh->normals},
                         &part.mesh) &&
        (part.mesh == NO_INDEX || list_push(job, parts, part));
    job_free(job, range.elements);
    job_free(job, builder.vertices);
    job_free(job, mesh->colors);
    job_free(job, mesh->normals);
    return done;
}
