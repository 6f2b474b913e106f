/* A mesh as a reader writes it, and the steps that make it a Mesh:
 *
 *     builder_reserve(&builder, vertex_count, triangle_count);
 *     ... fill builder.vertices and builder.mesh.triangles, or call builder_add_polygon ...
 *     builder.mesh.normals = job_alloc(job, vertex_count, sizeof(Float3));   // and fill them
 *     builder_finish(&builder);
 *
 * Finishing checks the vertices and the triangles' indices, drops unused vertices, cuts concave
 * polygons rightly, and makes the normals that are lacking. */
#pragma once

#include <float.h>

#include "base/pool.h"
#include "scene/mesh.h"

enum { MAX_POLYGON_CORNERS = 4096 };

/* The vertices or triangles in one task of a parallel loop. */
enum { MESH_RUN = 1 << 14 };

static inline size_t mesh_runs(size_t items) {
    return (items + MESH_RUN - 1) / MESH_RUN;
}

/* Besides these two, each number is a group of faces that are smooth among themselves. */
#define SMOOTH_NEVER 0U
#define SMOOTH_TO_CREASE (UINT32_MAX - 1)

typedef struct {
    Job *job;
    const char *file;
    size_t room; /* how many triangles the limit on primitives still allows */

    Vec3 *vertices; /* NULL if the reader put them in mesh.positions, as floats */
    uint32_t vertex_count;

    /* The reader fills the triangles, which index `vertices`, and adds what optional arrays it has,
     * from the job's memory.
     *
     * An attribute without an array of corners has one value a vertex. Such normals may have any
     * length, and such normals, tangents and UVs may be NaN. An attribute with corners of its own
     * is taken on trust, as mesh.h describes it; for normals, set the three fields below. */
    Mesh mesh;
    uint32_t normal_count;
    bool has_bad_normals; /* some have length 0, which stands for an unusable one */
    bool lacks_normals;   /* some triangle has NO_INDEX for its normals */

    /* How triangles without usable normals are shaded: flat, unless these say otherwise. */
    uint32_t *smoothing_groups; /* optional, one a triangle */
    uint32_t smoothing;         /* the group of all triangles, without that array */

    /* Polygons are cut as fans. Optional, one a triangle: whether it continues the fan before. */
    bool *continues_fan;
    size_t triangle_capacity;
} MeshBuilder;

/* Takes the memory for vertices and triangles, once it is plain that they are within limits. */
bool builder_reserve(MeshBuilder *builder, size_t vertices, size_t triangles);

/* The same for a format that stores floats, whose reader fills mesh.positions instead. */
bool builder_reserve_floats(MeshBuilder *builder, size_t vertices, size_t triangles);

/* For a reader that reserved no triangles: appends `count` - 2 of them, or none for a point or
 * line. The arrays that have one item a triangle, or a corner, are the reader's to keep in step. */
bool builder_add_polygon(MeshBuilder *builder, const uint32_t *vertices, size_t count);

/* For a reader that can't count first: takes over its arrays, which lie in the job's memory. */
bool builder_adopt(MeshBuilder *builder, Vec3 *vertices, size_t vertex_count, Corners *triangles,
                   size_t triangle_count);

/* Says that mesh.colors has one value a triangle. */
bool builder_color_by_triangle(MeshBuilder *builder);

/* The refusal for more than MAX_POLYGON_CORNERS. */
bool fail_polygon_corners(const MeshBuilder *builder, size_t count);

/* Completes the mesh, which must have a triangle, and frees what only the builder needed. */
bool builder_finish(MeshBuilder *builder);

/* For Mesh.colors, from sRGB levels and alpha between 0 and 255. */
static inline uint32_t vertex_color(Quad levels) {
    uint32_t packed = 0;
    for (int channel = 0; channel < 4; channel++) {
        float level = levels[channel] + 0.5F;
        packed |= (uint32_t)(level > 255 ? 255 : level > 0 ? level : 0) << 8 * channel;
    }
    return packed ? packed : 1;
}

static inline Corners corners_through(const uint32_t *numbers, Corners corners) {
    return (Corners){{numbers[corners.at[0]], numbers[corners.at[1]], numbers[corners.at[2]]}};
}

/* For MeshBuilder's normals: of unit length, or zero if it is unusable. */
static inline Float3 usable_normal(Vec3 normal, bool *found_bad) {
    double length = vec3_length(normal);
    bool usable = length > FLT_MIN && length < INFINITY;
    *found_bad |= !usable;
    return float3(usable ? vec3_scale(normal, 1 / length) : vec3(0, 0, 0));
}
