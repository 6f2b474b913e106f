#include "input/gltf/mesh.h"

#include "input/gltf/json.h"
#include "input/gltf/points.h"
#include "input/gltf/tangents.h"
#include "input/gltf/triangles.h"

/* What primitives must have in common to be merged: a bit for each Attribute, and these. */
enum {
    LAYOUT_SKINNED = 1 << JOINTS,
    LAYOUT_LACKS_TANGENTS = 2 << JOINTS,
    LAYOUT_OPAQUE = 4 << JOINTS,
    LAYOUT_COUNT = 8 << JOINTS,
};

typedef struct {
    const PrimitiveList *primitives;
    const Pose *pose;
    unsigned layout;
} PrimitiveGroup;

/* 0 for a primitive without triangles. */
static unsigned layout_of(const Primitive *primitive, const Pose *pose) {
    unsigned layout = 0;
    if (!primitive_triangle_count(primitive))
        return 0;
    for (Attribute i = 0; i < JOINTS; i++)
        layout |= primitive->attributes[i] ? 1U << i : 0;
    if (primitive_is_skinned(primitive, pose))
        layout |= LAYOUT_SKINNED;
    if (primitive_needs_tangents(primitive) && primitive->attributes[FIRST_UV] &&
        !primitive->attributes[TANGENT])
        layout |= LAYOUT_LACKS_TANGENTS;
    if (!primitive->material || material_is_opaque(&primitive->material->record))
        layout |= LAYOUT_OPAQUE;
    return layout;
}

/* The group's primitive after this one, or its first for NULL. */
static const Primitive *next_in(const PrimitiveGroup *group, const Primitive *primitive) {
    const Primitive *end = group->primitives->items + group->primitives->count;
    for (primitive = primitive ? primitive + 1 : group->primitives->items; primitive < end;
         primitive++)
        if (layout_of(primitive, group->pose) == group->layout)
            return primitive;
    return NULL;
}

static bool reserve(const PrimitiveGroup *group, MeshBuilder *builder) {
    const Primitive *first = next_in(group, NULL);
    size_t vertices = 0, triangles = 0;
    bool mixed = false;
    for (const Primitive *primitive = first; primitive; primitive = next_in(group, primitive)) {
        vertices += primitive_vertex_count(primitive);
        triangles += primitive_triangle_count(primitive);
        mixed |= primitive->material != first->material;
    }
    return gltf_reserve_vertices(first, group->pose, vertices, triangles, builder) &&
           (!mixed ||
            (builder->mesh.materials = job_alloc(builder->job, triangles, sizeof(uint32_t))));
}

static bool fill(Gltf *gltf, const PrimitiveGroup *group, MeshBuilder *builder) {
    Mesh *mesh = &builder->mesh;
    size_t vertices = 0, triangles = 0;
    for (const Primitive *primitive = NULL; (primitive = next_in(group, primitive));) {
        VertexRange range = {.offset = vertices};
        size_t count = primitive_triangle_count(primitive);
        if (!gltf_read_triangles(gltf, primitive, mesh->triangles + triangles, &range) ||
            !gltf_read_vertices(gltf, primitive, group->pose, range, builder))
            return false;
        job_free(gltf->job, range.elements);
        for (size_t t = 0; mesh->materials && t < count; t++)
            mesh->materials[triangles + t] = primitive_material(primitive);
        vertices += range.count;
        triangles += count;
    }
    builder->vertex_count = (uint32_t)vertices;
    return true;
}

static bool build_part(Gltf *gltf, const PrimitiveGroup *group, MeshParts *parts) {
    Asset *asset = gltf->asset;
    MeshBuilder builder = asset_mesh_builder(gltf->import, asset);
    MeshPart part = {.skinned = group->layout & LAYOUT_SKINNED};
    if (!reserve(group, &builder) || !fill(gltf, group, &builder))
        return false;
    part.material = builder.mesh.materials ? NO_INDEX : primitive_material(next_in(group, NULL));
    return asset_add_mesh(gltf->import, asset, &builder, &part.mesh) &&
           (!(group->layout & LAYOUT_LACKS_TANGENTS) ||
            tangents_generate(gltf->job, &asset->meshes.items[part.mesh], asset->materials.items,
                              part.material)) &&
           list_push(gltf->job, parts, part);
}

static bool add_points(Gltf *gltf, const Primitive *primitive, const Pose *pose, MeshParts *parts) {
    return gltf->has_triangles
               ? gltf_warn(gltf, OMITTED_POINTS, primitive->json,
                           "is made of points, which are drawn only in a model without faces")
               : gltf_build_points(gltf, primitive, pose, parts);
}

bool gltf_build_mesh(Gltf *gltf, const PrimitiveList *primitives, const Pose *pose,
                     MeshParts *parts) {
    enum { STEPS_PER_PRIMITIVE = 256 };
    bool built[LAYOUT_COUNT] = {[0] = true};
    if (!gltf_spend(gltf, STEPS_PER_PRIMITIVE * primitives->count))
        return false;
    for (size_t i = 0; i < primitives->count; i++) {
        PrimitiveGroup group = {primitives, pose, layout_of(&primitives->items[i], pose)};
        if (!built[group.layout] && !build_part(gltf, &group, parts))
            return false;
        built[group.layout] = true;
        if (primitives->items[i].mode == MODE_POINTS &&
            !add_points(gltf, &primitives->items[i], pose, parts))
            return false;
    }
    return true;
}
