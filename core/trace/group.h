/* Collects primitives and their boxes, then builds their BVH. */
#pragma once

#include "trace/world.h"

typedef struct {
    Group *group;
    Box *boxes; /* one a primitive */
    size_t count;
} GroupDraft;

bool group_begin(Job *job, Group *group, size_t points, size_t primitives, GroupDraft *draft);

/* These may run side by side, each for its own `index`. */
void group_set_solid(GroupDraft *draft, uint32_t index, Primitive primitive, Bounds bounds);
void group_set_triangle(GroupDraft *draft, uint32_t index, Primitive primitive);

/* Where a mesh goes in a group. */
typedef struct {
    Affine place; /* from the mesh's positions */
    uint32_t first_point;
    const Object *object; /* gives the mesh, its materials and its first primitive */
    uint32_t object_index;
} MeshSlot;

bool group_set_mesh(Job *job, GroupDraft *draft, const Scene *scene, const MeshSlot *slot);

/* `rays` is about how many will be traced: few rays don't repay a fine tree. */
bool group_end(Job *job, const Kernel *kernel, GroupDraft *draft, double rays);

static inline Quad quad_of(Vec3 v) {
    return (Quad){(float)v.x, (float)v.y, (float)v.z, 0};
}
