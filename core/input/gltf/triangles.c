#include "input/gltf/triangles.h"

typedef struct {
    const Gltf *gltf;
    const Primitive *primitive;
    Corners *triangles;
    uint32_t offset;
} Assembly;

static inline Corners corners_of(Topology mode, uint32_t t) {
    return mode == MODE_TRIANGLES        ? (Corners){{3 * t, 3 * t + 1, 3 * t + 2}}
           : mode == MODE_TRIANGLE_STRIP ? (Corners){{t, t + 1 + t % 2, t + 2 - t % 2}}
                                         : (Corners){{t + 1, t + 2, 0}};
}

static void assemble_run(void *context, size_t begin, size_t end) {
    const Assembly assembly = *(const Assembly *)context;
    const Primitive *primitive = assembly.primitive;
    const Accessor indices = primitive->indices ? *primitive->indices : (Accessor){0};
    Topology mode = primitive->mode;
    uint32_t highest = 0, count = primitive->attributes[POSITION]->count;
    for (size_t t = begin; t < end; t++) {
        Corners corners = corners_of(mode, (uint32_t)t);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            uint32_t index = indices.data ? accessor_index(&indices, corners.at[i]) : corners.at[i];
            highest = index > highest ? index : highest;
            assembly.triangles[t].at[i] = assembly.offset + index;
        }
    }
    if (highest >= count)
        primitive_fail_index(assembly.gltf, primitive, highest);
}

/* Many primitives may share a large accessor and use a little of it each. So that they cost only
 * what they use, this lists their vertices, and numbers them anew. */
static bool gather(Gltf *gltf, const Primitive *primitive, Corners *triangles, VertexRange *range) {
    size_t count = primitive->attributes[POSITION]->count;
    __auto_type table = &gltf->renumbered;
    uint32_t *elements = job_alloc(gltf->job, range->count, sizeof *elements), used = 0;
    size_t lacking = count > table->count ? count - table->count : 0;
    if (!elements || !gltf_spend(gltf, lacking * sizeof *table->items) ||
        !list_reserve(gltf->job, table, lacking))
        return false;
    memset(table->items + table->count, 0xff, lacking * sizeof *table->items);
    table->count += lacking;

    for (size_t t = 0, end = primitive_triangle_count(primitive); t < end; t++)
        for (int i = 0; i < 3; i++) {
            uint32_t element = triangles[t].at[i] - (uint32_t)range->offset;
            if (table->items[element] == NO_INDEX) {
                table->items[element] = (uint32_t)range->offset + used;
                elements[used++] = element;
            }
            triangles[t].at[i] = table->items[element];
        }
    for (uint32_t i = 0; i < used; i++)
        table->items[elements[i]] = NO_INDEX;
    *range = (VertexRange){elements, used, range->offset};
    return true;
}

size_t primitive_vertex_count(const Primitive *primitive) {
    size_t indices = primitive_index_count(primitive);
    size_t vertices = primitive->attributes[POSITION]->count;
    return indices < vertices ? indices : vertices;
}

bool gltf_read_triangles(Gltf *gltf, const Primitive *primitive, Corners *triangles,
                         VertexRange *range) {
    Assembly assembly = {gltf, primitive, triangles, (uint32_t)range->offset};
    range->count = primitive_vertex_count(primitive);
    return job_parallel_ranges(gltf->job, primitive_triangle_count(primitive), MESH_RUN,
                               assemble_run, &assembly) &&
           (range->count == primitive->attributes[POSITION]->count ||
            gather(gltf, primitive, triangles, range));
}
