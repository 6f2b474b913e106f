#pragma once

#include "trace/kernel/lanes.h"
#include "trace/world.h"

bool add_mesh_leaves(Job *job, const MeshPlacement *placement, LeafList *leaves)
    PER_KERNEL(add_mesh_leaves);

/* Where one task's leaves go. */
typedef struct {
    Job *job;
    const MeshPlacement *placement;
    LeafList leaves;
} LeafWriter;

/* Writes the rows of up to MAX_LEAF_TRIANGLES triangles, as one leaf unless several would trace
 * faster. */
void write_leaves(LeafWriter *writer, const uint32_t *triangles, uint32_t count, float *rows)
    PER_KERNEL(write_leaves);
