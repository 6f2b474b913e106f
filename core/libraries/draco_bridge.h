/* A C interface to Draco's mesh decoder, which has only a C++ one. Call it through draco.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct DracoMesh DracoMesh;

/* NULL if the data is no Draco mesh, or memory ran out. */
DracoMesh *draco_decode(const void *data, size_t size, size_t *vertex_count,
                        size_t *triangle_count);
void draco_free(DracoMesh *mesh);

/* Three for each triangle. They are as the file gave them, so check them. */
void draco_read_indices(const DracoMesh *mesh, uint32_t *indices);

/* `components` values for each vertex, from the attribute with this unique id. Integers keep their
 * values, normalized or not. False if there is no such attribute with so many components. */
bool draco_read_attribute(const DracoMesh *mesh, uint32_t id, size_t components, float *values);
