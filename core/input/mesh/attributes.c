#include "input/mesh/attributes.h"

/* The arrays that have one value a vertex. The others are NULL here. */
typedef struct {
    Float3 *normals;
    Quad *tangents;
    Uv *uvs, *second_uvs;
    uint32_t *colors;
    atomic_bool has_bad_normals;
} VertexAttributes;

static void compact(void *values, size_t size, const uint32_t *new_numbers, size_t count) {
    for (size_t v = 0; values && v < count; v++)
        if (new_numbers[v] != NO_INDEX)
            memmove((char *)values + new_numbers[v] * size, (char *)values + v * size, size);
}

static void clean_uvs(Uv *uvs, size_t begin, size_t end) {
    for (size_t v = begin; uvs && v < end; v++)
        if (!isfinite(uvs[v].u) || !isfinite(uvs[v].v))
            uvs[v] = (Uv){0, 0};
}

static void clean_run(void *context, size_t begin, size_t end) {
    VertexAttributes *own = context;
    bool found_bad = false;
    for (size_t v = begin; own->normals && v < end; v++)
        own->normals[v] = usable_normal(vec3_from_floats(own->normals[v].at), &found_bad);
    for (size_t v = begin; own->tangents && v < end; v++) {
        Quad *tangent = &own->tangents[v];
        if (!isfinite((*tangent)[0] + (*tangent)[1] + (*tangent)[2] + (*tangent)[3]))
            *tangent = (Quad){1, 0, 0, 1};
    }
    clean_uvs(own->uvs, begin, end);
    clean_uvs(own->second_uvs, begin, end);
    if (found_bad)
        own->has_bad_normals = true;
}

/* Mending bad normals rewrites their corners, so then they can't share the triangles' array. */
static bool index_normals(MeshBuilder *builder, bool has_bad_normals) {
    Mesh *mesh = &builder->mesh;
    builder->normal_count = mesh->position_count;
    builder->has_bad_normals = has_bad_normals;
    mesh->normal_corners = mesh->triangles;
    if (!has_bad_normals)
        return true;
    job_free(builder->job, mesh->tangents);
    mesh->tangents = NULL;
    mesh->normal_corners = job_alloc(builder->job, mesh->triangle_count, sizeof(Corners));
    if (mesh->normal_corners)
        memcpy(mesh->normal_corners, mesh->triangles, mesh->triangle_count * sizeof(Corners));
    return mesh->normal_corners != NULL;
}

bool attributes_settle(MeshBuilder *builder, const uint32_t *new_numbers) {
    Mesh *mesh = &builder->mesh;
    if (!mesh->normals) {
        job_free(builder->job, mesh->tangents);
        mesh->tangents = NULL;
    }
    VertexAttributes own = {.normals = mesh->normal_corners ? NULL : mesh->normals,
                            .tangents = mesh->normal_corners ? NULL : mesh->tangents,
                            .uvs = mesh->uv_corners ? NULL : mesh->uvs,
                            .second_uvs = mesh->uv_corners ? NULL : mesh->second_uvs,
                            .colors = mesh->color_corners ? NULL : mesh->colors};
    size_t moved = new_numbers ? builder->vertex_count : 0;
    compact(own.normals, sizeof *own.normals, new_numbers, moved);
    compact(own.tangents, sizeof *own.tangents, new_numbers, moved);
    compact(own.uvs, sizeof *own.uvs, new_numbers, moved);
    compact(own.second_uvs, sizeof *own.second_uvs, new_numbers, moved);
    compact(own.colors, sizeof *own.colors, new_numbers, moved);
    if (own.uvs)
        mesh->uv_corners = mesh->triangles;
    return (!(own.normals || own.uvs) ||
            job_parallel_ranges(builder->job, mesh->position_count, MESH_RUN, clean_run, &own)) &&
           (!own.normals || index_normals(builder, own.has_bad_normals));
}
