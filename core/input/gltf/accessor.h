/* Typed elements, read where they lie in their buffer. */
#pragma once

#include "input/gltf/document.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are read as they are stored");

typedef enum {
    COMPONENT_BYTE = 5120,
    COMPONENT_UNSIGNED_BYTE,
    COMPONENT_SHORT,
    COMPONENT_UNSIGNED_SHORT,
    COMPONENT_UNSIGNED_INT = 5125,
    COMPONENT_FLOAT,
} ComponentType;

typedef enum { SCALAR, VEC2, VEC3, VEC4, MAT2, MAT3, MAT4 } ElementType;

/* All its elements are in bounds, and its sparse ones are in place. */
typedef struct {
    const cJSON *json;
    const char *data; /* NULL if a buffer's file is missing, which has been reported */
    uint32_t count, stride;
    ComponentType component_type;
    ElementType type;
    float scale, least; /* these normalize integers */
} Accessor;

/* The accessor that an index in the JSON refers to. Its type must be among the bits of `types`.
 * NULL on failure, or if `index` is NULL. */
const Accessor *gltf_accessor(Gltf *gltf, const cJSON *index, unsigned types);

static inline bool is_index_type(ComponentType type) {
    return type == COMPONENT_UNSIGNED_BYTE || type == COMPONENT_UNSIGNED_SHORT ||
           type == COMPONENT_UNSIGNED_INT;
}

#define LOAD_UNALIGNED(Type, address)                                                              \
    ({                                                                                             \
        Type loaded;                                                                               \
        memcpy(&loaded, address, sizeof loaded);                                                   \
        loaded;                                                                                    \
    })

/* For scalars of an index type. */
static inline uint32_t accessor_index(const Accessor *accessor, size_t element) {
    const char *at = accessor->data + element * accessor->stride;
    return accessor->component_type == COMPONENT_UNSIGNED_INT     ? LOAD_UNALIGNED(uint32_t, at)
           : accessor->component_type == COMPONENT_UNSIGNED_SHORT ? LOAD_UNALIGNED(uint16_t, at)
                                                                  : (uint8_t)*at;
}

/* Converts vectors to floats. They are those listed in `elements` from `first` on or, without the
 * list, those from `first` on. A lane that they lack is 0, except that the fourth is 1. */
void accessor_read(const Accessor *accessor, const uint32_t *elements, size_t first, size_t count,
                   Quad *values);

/* A MAT4 of floats, without its last row. */
Affine accessor_matrix(const Accessor *accessor, size_t element);
