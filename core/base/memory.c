#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, MEBIBYTE = 1 << 20, HUGE_PAGE = 2 * MEBIBYTE };

/* Stands right before the caller's bytes, and links the job's blocks. */
struct Block {
    Block *previous, *next;
    size_t size;    /* the caller's bytes */
    size_t padding; /* from the start of the allocation to the caller's bytes */
};

static bool fail_alone(Job *job) {
    return job_fail_limit(job, LIMIT_MEMORY, NOWHERE,
                          "this doesn't fit in the %zu MiB of memory allowed; send less",
                          job->budget->limit / MEBIBYTE);
}

static bool fail_for_now(Job *job) {
    return job_fail_with(
        job, &(Problem){.fault = FAULT_BUSY,
                        .detail = "there is no memory to spare just now; try again shortly",
                        .limit = LIMIT_MEMORY,
                        .limit_value = job->budget->limit});
}

static bool fits(Job *job, size_t bytes, size_t used) {
    size_t limit = job->budget->limit - job->budget->reserve;
    if (bytes > limit - job->bytes_held)
        return fail_alone(job);
    return bytes <= limit - used || fail_for_now(job);
}

bool job_could_charge(Job *job, size_t bytes) {
    return fits(job, bytes, job->budget->used);
}

bool job_charge(Job *job, size_t bytes) {
    Budget *budget = job->budget;
    if (job->failing_allocation && ++job->allocations == job->failing_allocation)
        return fail_for_now(job);
    size_t used = budget->used;
    do {
        if (!fits(job, bytes, used))
            return false;
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + bytes));
    job->bytes_held += bytes;
    if (budget->on_change)
        budget->on_change(budget);
    return true;
}

void job_refund(Job *job, size_t bytes) {
    job->bytes_held -= bytes;
    job->budget->used -= bytes;
    if (job->budget->on_change)
        job->budget->on_change(job->budget);
}

static Block *header_of(const void *data) {
    return (Block *)data - 1;
}

static char *allocation_of(Block *block) {
    return (char *)(block + 1) - block->padding;
}

static void *link_block(Job *job, char *allocation, size_t padding, size_t size) {
    Block *block = header_of(allocation + padding);
    pthread_mutex_lock(&job->lock);
    *block = (Block){.next = job->blocks, .size = size, .padding = padding};
    if (job->blocks)
        job->blocks->previous = block;
    job->blocks = block;
    pthread_mutex_unlock(&job->lock);
    return block + 1;
}

static void unlink_block(Job *job, Block *block) {
    pthread_mutex_lock(&job->lock);
    *(block->previous ? &block->previous->next : &job->blocks) = block->next;
    if (block->next)
        block->next->previous = block->previous;
    pthread_mutex_unlock(&job->lock);
}

static bool bytes_for(Job *job, size_t count, size_t size, size_t *bytes) {
    return (!__builtin_mul_overflow(count, size, bytes) && *bytes < PTRDIFF_MAX / 2) ||
           fail_alone(job);
}

/* Filling a large block through small pages takes longer than most of the work that fills it. */
static char *with_huge_pages(char *allocation, size_t bytes) {
    size_t skipped = -(uintptr_t)allocation % HUGE_PAGE;
    if (bytes >= 2 * HUGE_PAGE)
        madvise(allocation + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return allocation;
}

void *job_alloc(Job *job, size_t count, size_t size) {
    size_t bytes;
    if (!bytes_for(job, count, size, &bytes) || !job_charge(job, CACHE_LINE + bytes))
        return NULL;
    void *allocation;
    if (posix_memalign(&allocation, CACHE_LINE, CACHE_LINE + bytes) == 0)
        return link_block(job, with_huge_pages(allocation, bytes), CACHE_LINE, bytes);
    job_refund(job, CACHE_LINE + bytes);
    fail_for_now(job);
    return NULL;
}

void *job_calloc(Job *job, size_t count, size_t size) {
    void *data = job_alloc(job, count, size);
    return data ? memset(data, 0, count * size) : NULL;
}

void *job_realloc(Job *job, void *data, size_t count, size_t size) {
    if (!data)
        return job_alloc(job, count, size);
    Block *block = header_of(data);
    size_t bytes, old_bytes = block->size, padding = block->padding;
    if (!bytes_for(job, count, size, &bytes))
        return NULL;
    size_t growth = bytes > old_bytes ? bytes - old_bytes : 0;
    if (growth && !job_charge(job, growth))
        return NULL;

    unlink_block(job, block);
    char *old = allocation_of(block), *moved = realloc(old, padding + bytes);
    if (moved) {
        job_refund(job, old_bytes + growth - bytes);
        return link_block(job, moved, padding, bytes);
    }
    link_block(job, old, padding, old_bytes);
    job_refund(job, growth);
    fail_for_now(job);
    return NULL;
}

void job_free(Job *job, const void *data) {
    if (!data)
        return;
    Block *block = header_of(data);
    size_t bytes = block->padding + block->size;
    unlink_block(job, block);
    free(allocation_of(block));
    job_refund(job, bytes);
}

size_t job_charges_outstanding(const Job *job) {
    size_t bytes = job->bytes_held;
    for (const Block *block = job->blocks; block; block = block->next)
        bytes -= block->padding + block->size;
    return bytes;
}

void job_free_all(Job *job) {
    for (Block *block = job->blocks, *next; block; block = next) {
        next = block->next;
        free(allocation_of(block));
    }
    job->blocks = NULL;
    job_refund(job, job->bytes_held);
}

char *job_string(Job *job, Bytes text) {
    char *copy = job_alloc(job, text.size + 1, 1);
    if (!copy)
        return NULL;
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}
