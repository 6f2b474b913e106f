/* A job's allocator. Every block counts against the shared budget before it is taken, and lives
 * until it is freed or the job ends. On failure the job fails, and NULL or false comes back. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* Room for `count` items, aligned to a cache line and not cleared. Not NULL for a count of 0. */
void *job_alloc(Job *job, size_t count, size_t size) __attribute__((malloc, warn_unused_result));
void *job_calloc(Job *job, size_t count, size_t size) __attribute__((malloc, warn_unused_result));

/* Resizes a block, or makes one from NULL. The result is aligned only as malloc aligns. On failure
 * the old block stays as it was. */
void *job_realloc(Job *job, void *block, size_t count, size_t size)
    __attribute__((warn_unused_result));

void job_free(Job *job, const void *block);
void job_free_all(Job *job);

/* A terminated copy. */
char *job_string(Job *job, Bytes text);

/* Counts memory that a library allocates by itself. What isn't refunded ends with the job. */
bool job_charge(Job *job, size_t bytes);
void job_refund(Job *job, size_t bytes);

/* What is charged and not refunded, apart from the blocks. With no library at work, it is a leak.
 */
size_t job_charges_outstanding(const Job *job);

/* Fails the job where job_charge would, but takes nothing from other jobs, even for a moment. */
bool job_could_charge(Job *job, size_t bytes);
