/* Numbers distinct names 0, 1, 2... in the order first seen, at constant cost a name. */
#pragma once

#include "base/list.h"

#define NO_INDEX UINT32_MAX

/* A zeroed table is empty. It keeps views, so the names' bytes must outlive it. */
typedef struct {
    LIST(Bytes) names;
    uint32_t *slots;
    size_t slot_count;
    uint64_t seed;
} NameTable;

/* The name's number, or NO_INDEX if it was never added. */
uint32_t names_find(const NameTable *table, Bytes name);

/* The name's number, which is the count so far if it is new. NO_INDEX when memory ran out. */
uint32_t names_add(Job *job, NameTable *table, Bytes name);

/* The same for a key that needn't outlive the table, which keeps a copy. */
uint32_t names_add_copy(Job *job, NameTable *table, Bytes key);

void names_free(Job *job, NameTable *table);
