/* The occupied cells of a boundless grid, in a hash table. A cell is known by its hash alone. */
#pragma once

#include "base/hash.h"
#include "base/memory.h"
#include "base/vector.h"

typedef struct {
    uint64_t *slots; /* 0 is a free one */
    size_t slot_count;
    uint64_t seed;
    double cell_size;
} PointGrid;

/* With room for `most` cells and one more. */
static inline bool point_grid_start(Job *job, size_t most, double cell_size, PointGrid *grid) {
    size_t slots = (size_t)4 << (63 - __builtin_clzll(most | 1));
    *grid =
        (PointGrid){job_calloc(job, slots, sizeof(uint64_t)), slots, hash_seed(grid), cell_size};
    return grid->slots != NULL;
}

/* The slot of the point's cell, or the free one where its `key` belongs. */
static inline size_t point_grid_find(const PointGrid *grid, Vec3 point, uint64_t *key) {
    uint64_t hash = grid->seed;
    for (int axis = 0; axis < 3; axis++) {
        double cell = floor(point.at[axis] / grid->cell_size) + 0.5;
        uint64_t bits;
        memcpy(&bits, &cell, sizeof bits);
        hash = hash_mix(hash, bits ^ bits >> 32);
    }
    *key = hash | (uint64_t)1 << 63;
    size_t mask = grid->slot_count - 1, slot = hash & mask;
    while (grid->slots[slot] && grid->slots[slot] != *key)
        slot = (slot + 1) & mask;
    return slot;
}

/* Returns whether the point's cell is new. */
static inline bool point_grid_add(const PointGrid *grid, Vec3 point, size_t *slot) {
    uint64_t key;
    *slot = point_grid_find(grid, point, &key);
    bool is_new = !grid->slots[*slot];
    grid->slots[*slot] = key;
    return is_new;
}
