#include "base/list.h"

#include <string.h>

enum { FIRST_CAPACITY = 8 };

bool list_grow(Job *job, void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t wanted = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    if (wanted < needed)
        wanted = needed;
    void *block;
    memcpy(&block, items, sizeof block);
    block = job_realloc(job, block, wanted, item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = wanted;
    return true;
}
