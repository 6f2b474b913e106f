/* From a primitive's accessors to posed vertices. */
#pragma once

#include "input/gltf/pose.h"
#include "input/gltf/primitive.h"

/* Some of a primitive's vertices, and where they go in a builder. */
typedef struct {
    const uint32_t *elements; /* NULL for the first `count` */
    size_t count, offset;
} VertexRange;

/* Gives an empty builder room, with an array for each attribute of the primitive. Points and
 * skinned vertices get doubles. */
bool gltf_reserve_vertices(const Primitive *primitive, const Pose *pose, size_t vertices,
                           size_t triangles, MeshBuilder *builder);

/* Fills the builder's vertices, and those arrays. */
bool gltf_read_vertices(Gltf *gltf, const Primitive *primitive, const Pose *pose, VertexRange range,
                        MeshBuilder *builder);

static inline bool primitive_is_skinned(const Primitive *primitive, const Pose *pose) {
    return pose->skin && primitive->attributes[JOINTS] && primitive->attributes[WEIGHTS];
}
