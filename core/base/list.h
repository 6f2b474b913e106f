/* Growing arrays in a job's memory. A zeroed list is empty. */
#pragma once

#include "base/memory.h"

#define LIST(Item)                                                                                 \
    struct {                                                                                       \
        Item *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef LIST(const char *) NameList;

/* Makes room for `extra` more items. False when memory ran out. */
#define list_reserve(job, list, extra)                                                             \
    ((list)->capacity - (list)->count >= (extra) ||                                                \
     list_grow(job, &(list)->items, &(list)->capacity, (list)->count + (extra),                    \
               sizeof *(list)->items))

/* Appends a value. False when memory ran out. */
#define list_push(job, list, ...)                                                                  \
    (list_reserve(job, list, 1) && ((list)->items[(list)->count++] = (__VA_ARGS__), true))

/* `items` is the address of the list's pointer. */
bool list_grow(Job *job, void *items, size_t *capacity, size_t needed, size_t item_size);
