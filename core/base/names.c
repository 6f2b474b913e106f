#include "base/names.h"

#include <string.h>

#include "base/hash.h"

enum { FIRST_SLOT_COUNT = 16 };

static uint64_t hash(uint64_t seed, Bytes name) {
    for (size_t i = 0; i < name.size; i++) {
        seed = (seed ^ (uint8_t)name.data[i]) * 0x9e3779b97f4a7c15U;
        seed ^= seed >> 32;
    }
    return seed;
}

/* The slot that holds the name, or the empty one where it belongs. */
static uint32_t *slot_for(const NameTable *table, Bytes name) {
    for (size_t at = hash(table->seed, name);; at++) {
        uint32_t *slot = &table->slots[at & (table->slot_count - 1)];
        if (*slot == NO_INDEX || bytes_equal(table->names.items[*slot], name))
            return slot;
    }
}

static bool grow(Job *job, NameTable *table) {
    size_t count = table->slot_count ? 2 * table->slot_count : FIRST_SLOT_COUNT;
    uint32_t *slots = job_alloc(job, count, sizeof *slots);
    if (!slots)
        return false;
    job_free(job, table->slots);
    table->slots = memset(slots, 0xff, count * sizeof *slots);
    table->slot_count = count;
    table->seed = hash_seed(slots);
    for (uint32_t i = 0; i < table->names.count; i++)
        *slot_for(table, table->names.items[i]) = i;
    return true;
}

uint32_t names_find(const NameTable *table, Bytes name) {
    return table->slot_count ? *slot_for(table, name) : NO_INDEX;
}

uint32_t names_add(Job *job, NameTable *table, Bytes name) {
    if (2 * table->names.count >= table->slot_count && !grow(job, table))
        return NO_INDEX;
    uint32_t *slot = slot_for(table, name);
    if (*slot == NO_INDEX && list_push(job, &table->names, name))
        *slot = (uint32_t)table->names.count - 1;
    return *slot;
}

uint32_t names_add_copy(Job *job, NameTable *table, Bytes key) {
    uint32_t index = names_find(table, key);
    if (index != NO_INDEX)
        return index;
    const char *copy = job_string(job, key);
    return copy ? names_add(job, table, (Bytes){copy, key.size}) : NO_INDEX;
}

void names_free(Job *job, NameTable *table) {
    job_free(job, table->names.items);
    job_free(job, table->slots);
    *table = (NameTable){0};
}
