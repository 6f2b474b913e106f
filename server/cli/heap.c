#include "cli/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_BLOCK = 16 << 20, RESERVE = 128 << 20 };

void heap_prepare_for_command(void) {
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);

    /* Growing the heap once adds the reserve, which costs nothing until it is touched. */
    mallopt(M_TOP_PAD, RESERVE);
    char *start = sbrk(0);
    void *volatile block = malloc(LARGEST_BLOCK / 2);
    madvise(start, (uintptr_t)sbrk(0) - (uintptr_t)start, MADV_HUGEPAGE);
    free(block);
}
