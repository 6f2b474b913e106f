/* A mesh as a parser leaves it, and the steps that make it a Mesh. */
#pragma once

#include "scene/mesh.h"

enum { MAX_POLYGON_CORNERS = 4096 };

/* Besides these two, each number is a group of faces that are smooth among themselves. */
#define SMOOTH_NEVER 0U
#define SMOOTH_TO_CREASE (UINT32_MAX - 1)

typedef struct {
    Job *job;
    const char *file;

    /* The parser fills in the triangles, which index `vertices`, and their attributes. */
    Mesh *mesh;
    uint32_t normal_count; /* a normal of length 0 stands for an unusable one */
    bool has_bad_normals;
    bool lacks_normals; /* some triangle has none */

    Vec3 *vertices;
    uint32_t vertex_count;
    Float3 *colors;    /* optional, one a vertex; red is NaN where the vertex has none */
    float color_scale; /* from those numbers to 0..255 */

    /* Polygons are cut as fans. Optional, one a triangle: whether it continues the fan before. */
    bool *continues_fan;

    uint32_t *groups; /* optional, one a triangle */
    uint32_t group;   /* that of all triangles, without `groups` */
} Draft;

/* A corner is its triangle's number times four, plus its own. */
static inline uint32_t corner_at(uint32_t triangle, uint32_t place) {
    return 4 * triangle + place;
}

static inline uint32_t corner_triangle(uint32_t corner) {
    return corner >> 2;
}

static inline uint32_t corner_place(uint32_t corner) {
    return corner & 3;
}

static inline Corners corners_through(const uint32_t *numbers, Corners corners) {
    return (Corners){{numbers[corners.at[0]], numbers[corners.at[1]], numbers[corners.at[2]]}};
}

static inline bool has_own_normals(const Mesh *mesh, uint32_t triangle) {
    return mesh->normal_corners && mesh->normal_corners[triangle].at[0] != NO_INDEX;
}

/* SMOOTH_NEVER for a triangle that needs no normals made. */
static inline uint32_t draft_group(const Draft *draft, uint32_t triangle) {
    if (has_own_normals(draft->mesh, triangle))
        return SMOOTH_NEVER;
    return draft->groups ? draft->groups[triangle] : draft->group;
}

/* Takes the memory for vertices and triangles, once it is plain that they are within limits. */
bool draft_reserve(Draft *draft, size_t vertices, size_t triangles, size_t room);

/* Completes the mesh, and frees what only the draft needed. */
bool draft_finish(Draft *draft);
