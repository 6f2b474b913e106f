#include "input/gltf/accessor.h"

#include "input/gltf/buffer.h"
#include "input/gltf/json.h"
#include "input/gltf/transform.h"

static const char *const TYPE_NAMES[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                         "MAT2",   "MAT3", "MAT4", NULL};

/* 0 for a type that glTF doesn't define. */
static uint32_t component_size(ComponentType type) {
    static const uint8_t SIZES[] = {1, 1, 2, 2, 0, 4, 4};
    return type >= COMPONENT_BYTE && type <= COMPONENT_FLOAT ? SIZES[type - COMPONENT_BYTE] : 0;
}

static uint32_t element_size(const Accessor *accessor) {
    static const uint8_t COMPONENTS[] = {1, 2, 3, 4, 4, 9, 16};
    return COMPONENTS[accessor->type] * component_size(accessor->component_type);
}

static bool read_component_type(const Gltf *gltf, const cJSON *json, Accessor *accessor) {
    ComponentType type = accessor->component_type = gltf_integer(gltf, json, "componentType", 0);
    if (!component_size(type))
        return gltf_fail(gltf, json, "has no componentType that glTF defines");
    bool normalized = gltf_boolean(gltf, json, "normalized", false) && type != COMPONENT_FLOAT;
    unsigned bits = 8 * component_size(type) - (type == COMPONENT_BYTE || type == COMPONENT_SHORT);
    accessor->scale = normalized ? 1 / (float)((1ULL << bits) - 1) : 1;
    accessor->least = normalized ? -1 : -INFINITY;
    return true;
}

/* Points an accessor at the data that an object's `bufferView` and `byteOffset` give. */
static bool locate(Gltf *gltf, const cJSON *json, Accessor *accessor) {
    const BufferView *view = gltf_buffer_view(gltf, json);
    accessor->data = NULL;
    if (!view || !view->bytes.data)
        return view;
    size_t offset = gltf_integer(gltf, json, "byteOffset", 0), size = element_size(accessor);
    accessor->stride = view->stride ? view->stride : (uint32_t)size;
    if (accessor->stride < size)
        return gltf_fail(gltf, json, "has elements of %zu bytes, but its view's byteStride is %u",
                         size, view->stride);
    size_t end = offset;
    if (accessor->count)
        end += (size_t)(accessor->count - 1) * accessor->stride + size;
    if (end > view->bytes.size)
        return gltf_fail(gltf, json, "ends at byte %zu, past the %zu bytes of bufferViews[%u]", end,
                         view->bytes.size, gltf_index(gltf, json, "bufferView", BUFFER_VIEWS));
    accessor->data = view->bytes.data + offset;
    return true;
}

/* Gives the accessor a copy of its elements, with those at the indices replaced. */
static bool substitute(Gltf *gltf, Accessor *accessor, const Accessor *indices,
                       const Accessor *values) {
    size_t size = element_size(accessor);
    char *dense =
        gltf_spend(gltf, ((size_t)accessor->count + indices->count) * size / sizeof(float))
            ? job_alloc(gltf->job, accessor->count, size)
            : NULL;
    if (!dense)
        return false;
    for (size_t i = 0; i < accessor->count; i++)
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    for (size_t i = 0; i < indices->count; i++) {
        uint32_t index = accessor_index(indices, i);
        if (index >= accessor->count)
            return gltf_fail(gltf, indices->json, "holds the index %u, but there are %u elements",
                             index, accessor->count);
        memcpy(dense + index * size, values->data + i * values->stride, size);
    }
    accessor->data = dense;
    accessor->stride = (uint32_t)size;
    return true;
}

static bool apply_sparse(Gltf *gltf, const cJSON *sparse, Accessor *accessor) {
    Accessor indices = {.json = gltf_object(gltf, sparse, "indices")}, values = *accessor;
    values.json = gltf_object(gltf, sparse, "values");
    indices.count = values.count = gltf_integer(gltf, sparse, "count", 0);
    if (!indices.json || !values.json)
        return gltf_fail(gltf, sparse, "needs both 'indices' and 'values'");
    if (!read_component_type(gltf, indices.json, &indices) ||
        !locate(gltf, indices.json, &indices) || !locate(gltf, values.json, &values))
        return false;
    if (!is_index_type(indices.component_type))
        return gltf_fail(gltf, indices.json, "must hold unsigned integers");
    if (!indices.data || !values.data)
        accessor->data = NULL;
    return !accessor->data || substitute(gltf, accessor, &indices, &values);
}

static bool load_accessor(Gltf *gltf, const cJSON *json, uint32_t index, void *result) {
    static const char ZEROS[16 * sizeof(float)];
    Accessor *accessor = result;
    const cJSON *sparse = gltf_object(gltf, json, "sparse");
    (void)index;
    *accessor = (Accessor){json, ZEROS, gltf_integer(gltf, json, "count", 0),
                           .type = gltf_choice(gltf, json, "type", TYPE_NAMES)};
    return gltf_require(gltf, json, "count") && gltf_require(gltf, json, "type") &&
           read_component_type(gltf, json, accessor) &&
           (!gltf_member(gltf, json, "bufferView") || locate(gltf, json, accessor)) &&
           (!sparse || apply_sparse(gltf, sparse, accessor));
}

const Accessor *gltf_accessor(Gltf *gltf, const cJSON *index, unsigned types) {
    uint32_t number = gltf_as_index(gltf, index, ACCESSORS);
    const Accessor *accessor = gltf_load(gltf, ACCESSORS, number, sizeof *accessor, load_accessor);
    if (!accessor || types >> accessor->type & 1)
        return accessor;
    gltf_fail(gltf, index, "needs a %s, but accessors[%u] is a %s",
              TYPE_NAMES[__builtin_ctz(types)], number, TYPE_NAMES[accessor->type]);
    return NULL;
}

#define READ_AS(Type)                                                                              \
    for (size_t i = 0; i < count; i++) {                                                           \
        const char *at = data + (elements ? elements[first + i] : first + i) * stride;             \
        Quad value = {LOAD_UNALIGNED(Type, at),                                                    \
                      type >= VEC2 ? LOAD_UNALIGNED(Type, at + sizeof(Type)) : 0,                  \
                      type >= VEC3 ? LOAD_UNALIGNED(Type, at + 2 * sizeof(Type)) : 0,              \
                      type >= VEC4 ? LOAD_UNALIGNED(Type, at + 3 * sizeof(Type)) : 1};             \
        values[i] = quad_max(least, value * scale);                                                \
    }

void accessor_read(const Accessor *accessor, const uint32_t *elements, size_t first, size_t count,
                   Quad *values) {
    const char *data = accessor->data;
    size_t stride = accessor->stride;
    ElementType type = accessor->type;
    Quad scale = quad_all(accessor->scale), least = quad_all(accessor->least);
    scale[3] = type >= VEC4 ? accessor->scale : 1;
    switch (accessor->component_type) {
    case COMPONENT_BYTE:
        READ_AS(int8_t)
        break;
    case COMPONENT_UNSIGNED_BYTE:
        READ_AS(uint8_t)
        break;
    case COMPONENT_SHORT:
        READ_AS(int16_t)
        break;
    case COMPONENT_UNSIGNED_SHORT:
        READ_AS(uint16_t)
        break;
    case COMPONENT_UNSIGNED_INT:
        READ_AS(uint32_t)
        break;
    case COMPONENT_FLOAT:
        READ_AS(float)
    }
}

Affine accessor_matrix(const Accessor *accessor, size_t element) {
    const char *at = accessor->data + element * accessor->stride;
    double columns[16];
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        columns[i] = LOAD_UNALIGNED(float, at + i * sizeof(float));
    return affine_from_columns(columns);
}
