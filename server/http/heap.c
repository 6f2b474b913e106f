#include "http/heap.h"

#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20 };

/* When the server falls idle, a large heap goes back at once and a small one after a while. */
static const double SHORT_IDLE_SECONDS = 1, LONG_IDLE_SECONDS = 15;

size_t heap_resident_bytes(const Heap *heap) {
    char text[128] = "";
    size_t pages = 0;
    if (pread(heap->statm, text, sizeof text - 1, 0) > 0)
        sscanf(text, "%*u %zu", &pages);
    return pages * (size_t)getpagesize();
}

void heap_begin(Heap *heap, const Budget *budget) {
    *heap = (Heap){.budget = budget, .statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC)};
    heap->floor = heap_resident_bytes(heap);
    double limit = (double)budget->limit;
    mallopt(M_ARENA_MAX, 1); /* so that any thread can reuse what another has freed */
    mallopt(M_MMAP_THRESHOLD, (int)fmin(limit / 64, 32 * MEBIBYTE));
    mallopt(M_TRIM_THRESHOLD, (int)fmin(limit / 16, 512 * MEBIBYTE));
}

void heap_end(Heap *heap) {
    close(heap->statm);
}

/* Whether the memory kept is both worth returning and close to being in the way. */
static bool keeps_too_much(const Heap *heap) {
    size_t resident = heap_resident_bytes(heap),
           limit = heap->budget->limit - heap->budget->reserve;
    return resident > heap->floor + limit / 4 * 3 &&
           resident > heap->floor + heap->budget->used + limit / 16;
}

static bool has_idled_enough(const Heap *heap) {
    double idle = clock_seconds() - heap->last_busy;
    size_t small = (size_t)fmin((double)heap->budget->limit / 16, 24 * MEBIBYTE);
    return idle > LONG_IDLE_SECONDS ||
           (idle > SHORT_IDLE_SECONDS && heap_resident_bytes(heap) > heap->floor + small);
}

void heap_watch(Heap *heap, bool busy) {
    if (busy) {
        heap->last_busy = clock_seconds();
        heap->warm = true;
        if (keeps_too_much(heap))
            malloc_trim(0);
    } else if (heap->warm && has_idled_enough(heap)) {
        malloc_trim(0);
        heap->warm = false;
    }
}
