/* Hashing for tables that hold an upload's data. */
#pragma once

#include "base/job.h"

/* An upload can't know this seed, so it can't choose keys that collide. */
static inline uint64_t hash_seed(const void *table) {
    return (uintptr_t)table ^ (uint64_t)(clock_seconds() * 1e9);
}

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    unsigned __int128 product = (unsigned __int128)(hash ^ value) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}
