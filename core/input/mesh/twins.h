/* Polygons that have the same corners, as both sides of a doubled surface do. */
#pragma once

#include "scene/mesh.h"

/* Counts keys up to two, from any number of threads. */
typedef struct {
    _Atomic uint32_t *slots; /* a key's upper bits; the lowest bit says that it came twice */
    size_t mask;
    uint64_t seed;
    atomic_bool has_twins;
} TwinTable;

bool twins_begin(Job *job, size_t most_keys, TwinTable *table);

/* A polygon's key is the sum of its corners', so their order doesn't matter. */
uint64_t twins_corner_key(const TwinTable *table, Float3 position);

void twins_add(TwinTable *table, uint64_t key);

/* For a key that was added. */
bool twins_has_two(const TwinTable *table, uint64_t key);
