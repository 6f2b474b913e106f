#include "input/gltf/primitive.h"

#include <stdio.h>

#include "input/gltf/buffer.h"
#include "input/gltf/json.h"
#include "input/gltf/variants.h"

const cJSON *primitive_member(const Gltf *gltf, const Primitive *primitive, const cJSON *list,
                              Attribute attribute) {
    static const char *const NAMES[ATTRIBUTE_COUNT] = {
        "POSITION", "NORMAL",   "TANGENT",  "TEXCOORD_0", "TEXCOORD_1", "COLOR_0",   "JOINTS_0",
        "JOINTS_1", "JOINTS_2", "JOINTS_3", "WEIGHTS_0",  "WEIGHTS_1",  "WEIGHTS_2", "WEIGHTS_3"};
    char name[32];
    if (attribute != FIRST_UV && attribute != SECOND_UV)
        return gltf_member(gltf, list, NAMES[attribute]);
    snprintf(name, sizeof name, "TEXCOORD_%u", primitive->uv_sets[attribute - FIRST_UV]);
    return gltf_member(gltf, list, name);
}

const Accessor *primitive_accessor(Gltf *gltf, const Primitive *primitive, const cJSON *list,
                                   Attribute attribute) {
    static const unsigned TYPES[JOINTS] = {
        [POSITION] = 1 << VEC3, [NORMAL] = 1 << VEC3,    [TANGENT] = 1 << VEC3 | 1 << VEC4,
        [FIRST_UV] = 1 << VEC2, [SECOND_UV] = 1 << VEC2, [COLOR] = 1 << VEC3 | 1 << VEC4};
    const cJSON *index = primitive_member(gltf, primitive, list, attribute);
    const Accessor *positions = primitive->attributes[POSITION];
    const Accessor *accessor =
        gltf_accessor(gltf, index, attribute < JOINTS ? TYPES[attribute] : 1 << VEC4);
    if (!accessor || !positions || accessor->count >= positions->count)
        return accessor;
    gltf_fail(gltf, index, "has %u elements, but there are %u positions", accessor->count,
              positions->count);
    return NULL;
}

bool primitive_needs_tangents(const Primitive *primitive) {
    const Material *material = primitive->material ? &primitive->material->record : NULL;
    return material && primitive->attributes[NORMAL] &&
           (material_texture(material, TEXTURE_BUMP) ||
            material_texture(material, TEXTURE_CLEARCOAT_NORMAL) || material->pbr.anisotropy > 0);
}

bool primitive_fail_index(const Gltf *gltf, const Primitive *primitive, uint32_t index) {
    return gltf_fail(gltf, primitive->json, "has the index %u, but only %u vertices", index,
                     primitive->attributes[POSITION]->count);
}

/* A set of UVs that the primitive lacks gives way to its first. A scene may give textures to a
 * primitive without a material. */
static size_t choose_uv_sets(const Gltf *gltf, const cJSON *list, Primitive *primitive) {
    const GltfMaterial *material = primitive->material;
    if (!material)
        return !gltf->import->lone_model;
    for (size_t set = 0; set < material->uv_set_count; set++) {
        primitive->uv_sets[set] = material->uv_sets[set];
        if (!primitive_member(gltf, primitive, list, FIRST_UV + set))
            primitive->uv_sets[set] = 0;
    }
    return material->uv_set_count;
}

/* Returns whether there are positions, and all the data is at hand. */
static bool open_attributes(Gltf *gltf, Primitive *primitive) {
    const cJSON *list = gltf_object(gltf, primitive->json, "attributes");
    size_t uv_sets = choose_uv_sets(gltf, list, primitive);
    bool complete = true;
    for (Attribute i = 0; i < ATTRIBUTE_COUNT; i++) {
        if ((i == TANGENT && !primitive_needs_tangents(primitive)) ||
            (i == FIRST_UV && uv_sets < 1) || (i == SECOND_UV && uv_sets < 2) ||
            (i >= JOINTS && !gltf->tables[SKINS].count))
            continue;
        primitive->attributes[i] = primitive_accessor(gltf, primitive, list, i);
        complete &= !primitive->attributes[i] || primitive->attributes[i]->data;
    }
    return complete && primitive->attributes[POSITION];
}

static bool open_indices(Gltf *gltf, Primitive *primitive) {
    const cJSON *index = gltf_member(gltf, primitive->json, "indices");
    const Accessor *indices = primitive->indices = gltf_accessor(gltf, index, 1 << SCALAR);
    if (indices && !is_index_type(indices->component_type))
        return gltf_fail(gltf, index, "needs an accessor of unsigned integers");
    return !indices || indices->data;
}

static bool open_draco(Gltf *gltf, Primitive *primitive) {
    primitive->draco = gltf_extension(gltf, primitive->json, "KHR_draco_mesh_compression");
    if (!primitive->draco)
        return true;
    const BufferView *view = gltf_buffer_view(gltf, primitive->draco);
    if (view)
        primitive->compressed = view->bytes;
    return primitive->compressed.data;
}

static bool read_primitive(Gltf *gltf, const cJSON *json, PrimitiveList *primitives) {
    Primitive primitive = {.json = json, .mode = gltf_integer(gltf, json, "mode", MODE_TRIANGLES)};
    if (primitive.mode > MODE_TRIANGLE_FAN)
        return gltf_fail(gltf, gltf_member(gltf, json, "mode"), "must be from 0 to 6");
    if (primitive.mode > MODE_POINTS && primitive.mode < MODE_TRIANGLES)
        return gltf_warn(gltf, OMITTED_LINES, json, "is made of lines, which aren't drawn");
    primitive.material = gltf_material(gltf, gltf_primitive_material(gltf, json));
    bool complete = open_attributes(gltf, &primitive) && open_indices(gltf, &primitive) &&
                    open_draco(gltf, &primitive);
    return job_continues(gltf->job) && (!complete || list_push(gltf->job, primitives, primitive));
}

bool gltf_read_primitives(Gltf *gltf, const cJSON *mesh, PrimitiveList *primitives) {
    const cJSON *array = gltf_array(gltf, mesh, "primitives"), *json;
    primitives->capacity = (size_t)cJSON_GetArraySize(array);
    if (!(primitives->items = job_alloc(gltf->job, primitives->capacity, sizeof(Primitive))))
        return false;
    cJSON_ArrayForEach(json, array) {
        if (!read_primitive(gltf, json, primitives))
            return false;
    }
    return gltf_require(gltf, mesh, "primitives");
}
