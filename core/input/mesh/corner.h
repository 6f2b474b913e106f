/* What the steps that make normals ask of a triangle and its corners. */
#pragma once

#include "input/mesh/builder.h"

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

static inline bool has_own_normals(const Mesh *mesh, uint32_t triangle) {
    return mesh->normal_corners && mesh->normal_corners[triangle].at[0] != NO_INDEX;
}

/* SMOOTH_NEVER for a triangle that needs no normals made. */
static inline uint32_t builder_smoothing(const MeshBuilder *builder, uint32_t triangle) {
    if (has_own_normals(&builder->mesh, triangle))
        return SMOOTH_NEVER;
    return builder->smoothing_groups ? builder->smoothing_groups[triangle] : builder->smoothing;
}
