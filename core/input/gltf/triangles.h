/* From a primitive's indices and topology to triangles. */
#pragma once

#include "input/gltf/vertices.h"

/* The most vertices that gltf_read_triangles can ask for. */
size_t primitive_vertex_count(const Primitive *primitive);

/* Fills `triangles` with numbers from `range->offset` on, and completes the range with the vertices
 * that those stand for. The caller frees its list of elements. */
bool gltf_read_triangles(Gltf *gltf, const Primitive *primitive, Corners *triangles,
                         VertexRange *range);
