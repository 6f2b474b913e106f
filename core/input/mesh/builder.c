#include "input/mesh/builder.h"

#include "input/mesh/attributes.h"
#include "input/mesh/normals.h"
#include "input/mesh/polygon.h"
#include "input/mesh/positions.h"

/* Up to here, 32 bits can number all corners and all normals. */
enum { MOST_TRIANGLES = 1 << 28, MOST_VERTICES = 1 << 30 };

static bool is_within_limits(const MeshBuilder *builder, size_t vertices, size_t triangles) {
    Job *job = builder->job;
    Place place = {builder->file, 0};
    if (triangles > builder->room)
        return job_fail_limit(job, LIMIT_PRIMITIVES, place,
                              "the model's %zu triangles take the request past the limit of %zu "
                              "primitives; simplify the model",
                              triangles, job->limits.max_primitives);
    return (triangles <= MOST_TRIANGLES && vertices <= MOST_VERTICES) ||
           job_fail(job, FAULT_LIMIT, place,
                    "one mesh may have %d triangles and %d vertices; split it", MOST_TRIANGLES,
                    MOST_VERTICES);
}

static bool reserve_triangles(MeshBuilder *builder, size_t vertices, size_t triangles) {
    if (!is_within_limits(builder, vertices, triangles))
        return false;
    builder->vertex_count = (uint32_t)vertices;
    builder->triangle_capacity = builder->mesh.triangle_count = (uint32_t)triangles;
    return (builder->mesh.triangles = job_alloc(builder->job, triangles, sizeof(Corners)));
}

bool builder_reserve(MeshBuilder *builder, size_t vertices, size_t triangles) {
    return reserve_triangles(builder, vertices, triangles) &&
           (builder->vertices = job_alloc(builder->job, vertices, sizeof(Vec3)));
}

bool builder_reserve_floats(MeshBuilder *builder, size_t vertices, size_t triangles) {
    return reserve_triangles(builder, vertices, triangles) &&
           (builder->mesh.positions = job_alloc(builder->job, vertices, sizeof(Float3)));
}

bool builder_adopt(MeshBuilder *builder, Vec3 *vertices, size_t vertex_count, Corners *triangles,
                   size_t triangle_count) {
    builder->vertices = vertices;
    builder->vertex_count = (uint32_t)vertex_count;
    builder->mesh.triangles = triangles;
    builder->triangle_capacity = builder->mesh.triangle_count = (uint32_t)triangle_count;
    return is_within_limits(builder, vertex_count, triangle_count);
}

bool builder_color_by_triangle(MeshBuilder *builder) {
    Mesh *mesh = &builder->mesh;
    mesh->color_corners = job_alloc(builder->job, mesh->triangle_count, sizeof(Corners));
    for (uint32_t t = 0; mesh->color_corners && t < mesh->triangle_count; t++)
        mesh->color_corners[t] = (Corners){{t, t, t}};
    return mesh->color_corners != NULL;
}

static bool grow_triangles(MeshBuilder *builder, size_t needed) {
    Job *job = builder->job;
    size_t capacity = 2 * needed < builder->room ? 2 * needed : builder->room;
    if (!is_within_limits(builder, 0, needed))
        return false;
    builder->triangle_capacity = capacity < MOST_TRIANGLES ? capacity : MOST_TRIANGLES;
    return (builder->mesh.triangles =
                job_realloc(job, builder->mesh.triangles, capacity, sizeof(Corners))) &&
           (builder->continues_fan = job_realloc(job, builder->continues_fan, capacity, 1));
}

bool fail_polygon_corners(const MeshBuilder *builder, size_t count) {
    return job_fail(builder->job, FAULT_LIMIT, (Place){builder->file, 0},
                    "a polygon has %zu corners, and the limit is %d; triangulate the model "
                    "when exporting it",
                    count, MAX_POLYGON_CORNERS);
}

bool builder_add_polygon(MeshBuilder *builder, const uint32_t *vertices, size_t count) {
    Mesh *mesh = &builder->mesh;
    if (count < 3)
        return true;
    if (count > MAX_POLYGON_CORNERS)
        return fail_polygon_corners(builder, count);
    size_t needed = mesh->triangle_count + count - 2;
    if (needed > builder->triangle_capacity && !grow_triangles(builder, needed))
        return false;
    for (size_t i = 2; i < count; i++) {
        builder->continues_fan[mesh->triangle_count] = i > 2;
        mesh->triangles[mesh->triangle_count++] =
            (Corners){{vertices[0], vertices[i - 1], vertices[i]}};
    }
    return true;
}

bool builder_finish(MeshBuilder *builder) {
    Job *job = builder->job;
    uint32_t *new_numbers;
    if (!positions_settle(builder, &new_numbers) ||
        (builder->continues_fan && !polygons_recut(job, &builder->mesh, builder->continues_fan)) ||
        !attributes_settle(builder, new_numbers))
        return false;
    job_free(job, builder->vertices);
    job_free(job, new_numbers);
    job_free(job, builder->continues_fan);
    if (!normals_complete(builder))
        return false;
    job_free(job, builder->smoothing_groups);
    return true;
}
