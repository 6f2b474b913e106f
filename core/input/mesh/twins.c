#include "input/mesh/twins.h"

#include "base/hash.h"

bool twins_begin(Job *job, size_t most_keys, TwinTable *table) {
    size_t count = 16;
    while (count < most_keys + most_keys / 2)
        count *= 2;
    *table = (TwinTable){job_calloc(job, count, sizeof *table->slots), count - 1,
                         .seed = hash_seed(table)};
    return table->slots != NULL;
}

uint64_t twins_corner_key(const TwinTable *table, Float3 position) {
    uint32_t bits[3];
    for (int axis = 0; axis < 3; axis++)
        memcpy(&bits[axis], &(float){position.at[axis] + 0.0F}, sizeof *bits); /* -0 is 0 */
    return hash_mix(hash_mix(table->seed, (uint64_t)bits[0] << 32 | bits[1]), bits[2]);
}

/* Never 0, which is an empty slot. */
static uint32_t fingerprint(uint64_t key) {
    return (uint32_t)(key >> 32 | 2) & ~1U;
}

void twins_add(TwinTable *table, uint64_t key) {
    for (size_t at = key & table->mask;; at = (at + 1) & table->mask) {
        uint32_t found = 0;
        if (atomic_compare_exchange_strong(&table->slots[at], &found, fingerprint(key)))
            return;
        if ((found & ~1U) == fingerprint(key)) {
            atomic_store_explicit(&table->slots[at], found | 1, memory_order_relaxed);
            atomic_store_explicit(&table->has_twins, true, memory_order_relaxed);
            return;
        }
    }
}

bool twins_has_two(const TwinTable *table, uint64_t key) {
    size_t at = key & table->mask;
    while ((table->slots[at] & ~1U) != fingerprint(key))
        at = (at + 1) & table->mask;
    return table->slots[at] & 1;
}
