/* Page faults cost more than a small render, so freed memory is kept for the next request. It goes
 * back to the system when the server falls idle, or when keeping it would overstep the budget. */
#pragma once

#include "base/job.h"

typedef struct {
    const Budget *budget;
    int statm;
    size_t floor; /* the resident bytes before any request */
    double last_busy;
    bool warm;
} Heap;

/* To be called before any other thread starts. */
void heap_begin(Heap *heap, const Budget *budget);
void heap_end(Heap *heap);

void heap_watch(Heap *heap, bool busy);
size_t heap_resident_bytes(const Heap *heap);
