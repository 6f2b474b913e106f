/* What a glTF mesh's primitives consist of, before any vertex is read. */
#pragma once

#include "input/gltf/accessor.h"
#include "input/gltf/material.h"

enum { MAX_JOINT_SETS = 4 };

typedef enum {
    POSITION,
    NORMAL,
    TANGENT,
    FIRST_UV,
    SECOND_UV,
    COLOR,
    JOINTS, /* a morph target may displace those above */
    WEIGHTS = JOINTS + MAX_JOINT_SETS,
    ATTRIBUTE_COUNT = WEIGHTS + MAX_JOINT_SETS
} Attribute;

typedef enum {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
} Topology;

typedef struct {
    const cJSON *json;
    Topology mode;
    const GltfMaterial *material; /* or NULL */
    uint32_t uv_sets[2];          /* the n of TEXCOORD_n */

    /* Only those that can show. Each has its data, and at least as many elements as POSITION. */
    const Accessor *attributes[ATTRIBUTE_COUNT];
    const Accessor *indices; /* or NULL */

    const cJSON *draco; /* the extension, if the accessors' data is to come from `compressed` */
    Bytes compressed;
} Primitive;

typedef LIST(Primitive) PrimitiveList;

/* The mesh's points and triangles, without those whose buffer is missing. */
bool gltf_read_primitives(Gltf *gltf, const cJSON *mesh, PrimitiveList *primitives);

/* The member for an attribute in a primitive's, a morph target's or Draco's list of them. */
const cJSON *primitive_member(const Gltf *gltf, const Primitive *primitive, const cJSON *list,
                              Attribute attribute);

/* Its accessor, from a primitive's or a morph target's list. NULL if it has none, or on failure. */
const Accessor *primitive_accessor(Gltf *gltf, const Primitive *primitive, const cJSON *list,
                                   Attribute attribute);

bool primitive_needs_tangents(const Primitive *primitive);

/* The error for an index past its vertices. */
bool primitive_fail_index(const Gltf *gltf, const Primitive *primitive, uint32_t index);

/* In the asset, or NO_INDEX. */
static inline uint32_t primitive_material(const Primitive *primitive) {
    return primitive->material ? primitive->material->index : NO_INDEX;
}

static inline size_t primitive_index_count(const Primitive *primitive) {
    return (primitive->indices ? primitive->indices : primitive->attributes[POSITION])->count;
}

static inline size_t primitive_triangle_count(const Primitive *primitive) {
    size_t count = primitive_index_count(primitive);
    return primitive->mode < MODE_TRIANGLES || count < 3 ? 0
           : primitive->mode == MODE_TRIANGLES           ? count / 3
                                                         : count - 2;
}
