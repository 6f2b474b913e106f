#include "worker/heap.h"

#include <malloc.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20 };

void heap_prepare(size_t budget) {
    int largest_block = (int)fmin((double)budget / 64, 32 * MEBIBYTE);
    mallopt(M_ARENA_MAX, 1); /* so that any thread can reuse what another has freed */
    mallopt(M_MMAP_THRESHOLD, largest_block);
    mallopt(M_TRIM_THRESHOLD, 8 * largest_block);

    /* Growing the heap once adds the padding, which costs nothing until it is touched. */
    mallopt(M_TOP_PAD, 4 * largest_block);
    char *start = sbrk(0);
    void *volatile block = malloc((size_t)largest_block / 2);
    madvise(start, (uintptr_t)sbrk(0) - (uintptr_t)start, MADV_HUGEPAGE);
    free(block);
}
